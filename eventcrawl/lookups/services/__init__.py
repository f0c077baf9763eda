"""Each service's requests and replies, as pure functions: no network and no database."""

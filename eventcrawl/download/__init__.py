"""From a request to a response: the handler, the address guard and the browser."""

# A library system's events on BiblioCommons, from the RSS feed that its events page offers.
base_url: https://gateway.bibliocommons.com
terms: >
  BiblioCommons forbids automated reading except through its RSS feeds, and licenses its content for
  personal, non-commercial use. Link each event to its page.
max_pages: 400 # of 25 events each
deadline: 30m
params:
  library: {required: true, description: the first part of its address at bibliocommons.com}
  locations: {description: "only these branches, by their ids, with commas between"}
  audiences: {description: only these audiences}
  types: {description: only these kinds of event}
endpoints:
  events:
    url: /v2/libraries/{library}/rss/events?startDate={first_day}&endDate={last_day}&page={page}
    query: {locations: "{locations}", audiences: "{audiences}", types: "{types}"}
    format: auto
    render: false

# A Wix site's page of events, which holds them as data. base_url is the site's address.
# What lies behind "Load more" needs a token from the page, and is not asked for.
terms: The site's owner sets the terms.
params:
  path: {default: /events, description: the page with the events widget}
endpoints:
  events:
    url: "{path}"
    format: auto
    render: false
    event: {source_url: "{base_url}{path}"} # the data has no links

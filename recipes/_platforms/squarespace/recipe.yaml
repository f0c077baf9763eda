# A Squarespace events page. Its JSON is read where robots.txt allows that, else the page itself.
params:
  path: {default: /events, description: the events page}
endpoints:
  events:
    url: "{path}"
    format: auto
    render: false

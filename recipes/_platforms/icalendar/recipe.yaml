# A plain iCalendar feed.
params:
  path: {required: true, description: "the feed's path, or its whole address"}
endpoints:
  events:
    url: "{path}"
    format: auto
    render: false

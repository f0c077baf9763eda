# A venue's or a promoter's page on DICE, whose markup lists its events.
base_url: https://dice.fm
terms: DICE's terms were not read. If it blocks a crawl, ask it for a key and use `dice_api`.
params:
  path: {required: true, description: "the page, such as /venue/lantern-hall-x1y2"}
endpoints:
  events:
    url: "{path}"
    format: auto
    render: false

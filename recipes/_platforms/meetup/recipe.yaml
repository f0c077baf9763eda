# A Meetup group's iCalendar feed, which holds its next ten events.
base_url: https://www.meetup.com
terms: >
  Meetup offers this feed to calendar programs. Its terms restrict extracting data from its pages,
  which are read here for each event's place; `own_pages: false` leaves them alone.
params:
  group: {required: true, description: the group's name in its address}
endpoints:
  events:
    url: /{group}/events/ical/
    format: auto
    render: false
    own_pages: true # the feed names no place

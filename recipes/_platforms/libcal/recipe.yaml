# One LibCal calendar's iCalendar feed. base_url is the library's LibCal address.
# The feed often names only a room, so give `venue`.
terms: LibCal offers this feed for calendar programs. The library sets the terms.
params:
  calendar: {required: true, description: "the calendar's number, cid or cal_id in an address"}
  institution: {description: "iid in a widget's address"}
endpoints:
  events:
    url: /ical_subscribe.php?src=p&cid={calendar}
    query: {iid: "{institution}"}
    format: auto
    render: false

# A Luma calendar's iCalendar feed.
base_url: https://api.luma.com
terms: Luma offers this feed to any visitor, for calendar programs. Its terms were not read.
params:
  calendar: {required: true, description: "the calendar's id, which begins with cal-"}
endpoints:
  events:
    url: /ics/get?entity=calendar&id={calendar}
    format: auto
    render: false
    event: # the feed has the link only in the description
      source_url: {value: "{item.description}", regex: 'https://(?:lu\.ma|luma\.com)/[\w/-]+'}

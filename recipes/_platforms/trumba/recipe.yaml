# A Trumba calendar's JSON feed. For 25Live Publisher, set base_url to https://25livepub.collegenet.com.
base_url: https://www.trumba.com
terms: Trumba documents this feed for publishing a calendar elsewhere. Its owner sets the terms.
days_ahead: 180
params:
  calendar: {required: true, description: the calendar's web name}
  view: {description: only the events of this filter view}
endpoints:
  events:
    url: /calendars/{calendar}.json?startdate={first_day:%Y%m%d}&days={window_days}&previousweeks=0&events=1000
    query: {filterview: "{view}"}
    format: json
    pagination: {total: length(@), limit: 999} # there are no pages, so a full reply is split by days
    items:
      fields:
        event: "@"
        start: "(!allDay && join('', [startDateTime, startTimeZoneOffset || ''])) || startDateTime"
        end: {selector: "[@][?!allDay].join('', [endDateTime, endTimeZoneOffset || '']) | [0]", optional: true}
        last_day: {selector: "[@][?allDay].endDateTime | [0]", transform: day_before, optional: true}
        text: {selector: description, transform: strip_html, optional: true}
        place: {selector: location, transform: strip_html, optional: true}
        room: {selector: "customFields[?label == 'Room Location' || label == 'Room'].value | [0]", transform: strip_html, optional: true}
        cost: {selector: "customFields[?label == 'Cost'].value | [0]", transform: strip_html, optional: true}
    event:
      external_id: trumba_event_{item.event.eventID}
      title: "{item.event.title}"
      starts_at: "{item.start}"
      ends_at: {first_of: ["{item.last_day}", "{item.end}"]}
      all_day: "{item.event.allDay}"
      status: {value: "{item.event.canceled}", lookup: {"true": cancelled}, default: scheduled}
      sold_out: "{item.event.reservationFull}"
      online: {value: "{item.event.locationType}", lookup: {Online: true}, default: false}
      description: "{item.text}"
      source_url: "{item.event.permaLinkUrl}"
      image_url: "{item.event.eventImage.url}"
      price: "{item.cost}"
      venue_data:
        name: {value: "{item.place}", regex: '\n', replace: ", "}
        room: "{item.room}"

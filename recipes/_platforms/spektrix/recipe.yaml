# Every performance that a box office sells through Spektrix, from its public API.
base_url: https://system.spektrix.com
terms: Spektrix documents these requests as public, with no key. The venue sets the terms.
days_ahead: 730 # the request has no last day
params:
  client: {required: true, description: the venue's name in Spektrix's addresses}
endpoints:
  events:
    url: /{client}/api/v3/instances?startFrom={first_day}
    format: json
    items:
      fields:
        slot: "@"
        start: {selector: startUtc, regex: '^(.+?)Z?$', replace: '\1Z'}
      join:
        show:
          url: /{client}/api/v3/events?instanceStart_from={first_day}
          where: {id: "{item.slot.event.id}"}
        # A box office may sell for several halls, and only the seating plan says which.
        plan:
          url: /{client}/api/v3/plans/{item.slot.planId}
          fields: {hall: venue.id}
          optional: true
          freshness: 7d
        hall:
          url: /{client}/api/v3/venues
          where: {id: "{plan.hall}"}
          optional: true
          freshness: 1d
    event:
      external_id: spektrix_{client}_{item.slot.id}
      title: "{show.name}"
      starts_at: "{item.start}"
      status: {value: "{item.slot.cancelled}", lookup: {"true": cancelled}, default: scheduled}
      description: "{show.description}"
      source_url: "{show.webUrl}"
      image_url: "{show.imageUrl}"
      is_ticketed: true
      venue_data:
        name: "{hall.name}"
        address: {value: "{hall.address}", regex: '\s*[\r\n]+\s*', replace: ", "}

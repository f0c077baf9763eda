# What one organisation lists on Mobilize, from its public API.
base_url: https://api.mobilize.us
terms: Mobilize documents this request as public, with no key. Its terms were not read.
params:
  organization: {required: true, description: the organisation's number; `propose` finds it}
endpoints:
  events:
    url: /v1/organizations/{organization}/events?timeslot_end=gte_now&per_page=100
    format: json
    pagination: {type: next_link, selector: next}
    items:
      container: data
      nested: timeslots
      fields:
        slot: "@"
        event: {selector: "@", context: parent}
        # A private address is replaced by a sentence that asks the reader to sign up.
        place: {selector: "[@][?address_visibility != 'PRIVATE'].location | [0]", context: parent, optional: true}
        hidden: {selector: "(address_visibility == 'PRIVATE' && 'TBA') || ''", context: parent}
      unless: {event.visibility: PRIVATE}
    event:
      external_id: mobilize_timeslot_{item.slot.id}
      title: "{item.event.title}"
      starts_at: "{item.slot.start_date}"
      ends_at: "{item.slot.end_date}"
      timezone: "{item.event.timezone}"
      sold_out: "{item.slot.is_full}"
      online: "{item.event.is_virtual}"
      description: {first_of: ["{item.event.description}", "{item.event.summary}"]}
      source_url: "{item.event.browser_url}"
      image_url: "{item.event.featured_image_url}"
      venue_data:
        name: {first_of: ["{item.place.venue}", "{item.hidden}"]}
        address: {value: "{item.place.address_lines}", regex: '[,\s]+$', replace: ""}
        city: "{item.event.location.locality}"
        country: "{item.event.location.country}"
        latitude: "{item.place.location.latitude}"
        longitude: "{item.place.location.longitude}"

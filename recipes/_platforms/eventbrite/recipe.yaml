# One organiser's events, from Eventbrite's API.
base_url: https://www.eventbriteapi.com
terms: >
  Eventbrite's API terms apply to your token, and limit how its content is stored and shown.
  Link each event to its Eventbrite page.
secrets: [EVENTBRITE_TOKEN]
headers: {Authorization: "Bearer {EVENTBRITE_TOKEN}"}
params:
  organizer: {required: true, description: the number that ends the organiser's address}
endpoints:
  events:
    url: /v3/organizers/{organizer}/events/
    query: {status: "live,started,canceled", expand: "venue,ticket_availability", page: "{page}"}
    format: json
    pagination: {more: pagination.has_more_items}
    items:
      container: events
      fields:
        event: "@"
        end: {selector: "[@][?!hide_end_date].end.utc | [0]", optional: true}
        place: {selector: "[@][?!online_event].venue | [0]", optional: true}
        tickets: {selector: ticket_availability, optional: true}
      unless: # a series also has a row for each of its dates
        event.is_series_parent: "true"
        event.listed: "false"
    event:
      external_id: eventbrite_event_{item.event.id}
      title: "{item.event.name.text}"
      starts_at: "{item.event.start.utc}"
      ends_at: "{item.end}"
      timezone: "{item.event.start.timezone}"
      status: {value: "{item.event.status}", lookup: {canceled: cancelled}, default: scheduled}
      sold_out: "{item.tickets.is_sold_out}"
      online: "{item.event.online_event}"
      description: {first_of: ["{item.event.description.text}", "{item.event.summary}"]}
      source_url: "{item.event.url}"
      ticket_url: "{item.event.url}"
      image_url: {first_of: ["{item.event.logo.original.url}", "{item.event.logo.url}"]}
      is_free: "{item.event.is_free}"
      min_price: "{item.tickets.minimum_ticket_price.major_value}"
      max_price: "{item.tickets.maximum_ticket_price.major_value}"
      currency: "{item.event.currency}"
      venue_data: # Eventbrite numbers a venue anew for most events, so its id is no use
        name: "{item.place.name}"
        address: "{item.place.address.address_1}"
        city: "{item.place.address.city}"
        country: "{item.place.address.country}"
        latitude: "{item.place.latitude}"
        longitude: "{item.place.longitude}"

# A Localist calendar's API. base_url is the calendar's own address.
terms: Localist's API is public for reading, with no key. The calendar's owner sets the terms.
days_ahead: 180
params:
  group_id: {description: only this group's or department's events}
  venue_id: {description: only this place's events}
endpoints:
  events:
    url: /api/2/events?start={first_day}&days={window_days}&pp=100&page={page}
    query: {group_id: "{group_id}", venue_id: "{venue_id}"}
    format: json
    pagination: {more: page.current < page.total} # the total counts pages
    items:
      container: events[].event
      nested: event_instances[].event_instance
      fields:
        slot: "@"
        start: &day {selector: "(all_day && start) || ''", regex: '^[\d-]{10}', optional: true}
        end: {<<: *day, selector: "(all_day && end) || ''"}
        event: {selector: "@", context: parent}
      unless: {event.private: "true"}
    event:
      external_id: localist_instance_{item.slot.id}
      title: "{item.event.title}"
      starts_at: {first_of: ["{item.start}", "{item.slot.start}"]}
      ends_at: {first_of: ["{item.end}", "{item.slot.end}"]}
      status: {value: "{item.event.status}", lookup: {canceled: cancelled, postponed: postponed}, default: scheduled}
      sold_out: {value: "{item.event.status}", lookup: {soldout: true}, default: false}
      online: {value: "{item.event.experience}", lookup: {virtual: true}, default: false}
      description: "{item.event.description_text}"
      source_url: "{item.event.localist_url}"
      ticket_url: "{item.event.ticket_url}"
      image_url: "{item.event.photo_url}"
      price: "{item.event.ticket_cost}"
      is_free: "{item.event.free}"
      category: "{item.event.filters.event_types.0.name}"
      venue_data:
        external_id: localist_venue_{item.event.venue_id}
        name: {first_of: ["{item.event.location_name}", "{item.event.location}"]}
        room: "{item.event.room_number}"
        address: {first_of: ["{item.event.geo.street}", "{item.event.address}"]}
        city: "{item.event.geo.city}"
        country: "{item.event.geo.country}"
        latitude: "{item.event.geo.latitude}"
        longitude: "{item.event.geo.longitude}"

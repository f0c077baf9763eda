# yaml-language-server: $schema=../recipe.schema.json
name: Ticketmaster
slug: ticketmaster
base_url: https://app.ticketmaster.com
description: Ticketed events in one city, from the Discovery API
terms: >
  Ticketmaster allows its content to be stored only as long as a service needs it,
  and restricts earning money from the API.
priority: 90
rate_limit: 500ms
days_ahead: 180
secrets: [TICKETMASTER_KEY]
params:
  city: {required: true, description: "as Ticketmaster spells it, such as Kraków"}
  country: {required: true, description: "a two-letter code, such as PL"}
  translate: {description: "a second language, such as en", pattern: "^[a-z]{2}$"}

endpoints:
  events:
    url: "/discovery/v2/events.json?apikey={TICKETMASTER_KEY}&city={city}&countryCode={country}\
      &startDateTime={window_start}&endDateTime={window_end}&includeTBA=yes&includeTBD=yes\
      &locale=*&sort=id,asc&size=200&page={page_zero}"
    format: json
    pagination: {total: page.totalElements, limit: 1000}
    items: &items
      container: _embedded.events
      fields:
        event: "@"
        start: # with noSpecificTime, dateTime holds a placeholder hour
          selector: >
            dates.start | ((timeTBA || noSpecificTime) && localDate) || dateTime
            || (localDate && localTime && join('T', [localDate, localTime])) || localDate
          optional: true
        status: # a show whose date is open again may still carry its old one
          selector: >
            dates | ((start.dateTBD || start.dateTBA)
            && !contains(['cancelled', 'canceled'], status.code) && 'postponed') || status.code
          optional: true
        venue: {selector: "_embedded.venues[0]", optional: true}
        town: {selector: "_embedded.venues[0].city.name", regex: '^(.+?)(?: \d+)?$', optional: true}
        image: {selector: "max_by(images[?width] || `[]`, &width).url", optional: true}
        # A range of 0 to 0 is no proof that entry is free.
        low: {selector: "min(priceRanges[?max != `0`].min || `[]`)", optional: true}
        high: {selector: "max(priceRanges[?max != `0`].max || `[]`)", optional: true}
        acts: {selector: "_embedded.attractions[].{name: name, id: id && join('', ['tm_artist_', to_string(id)])}", optional: true}
      unless: # sold beside a show, and no show themselves
        event.classifications.0.type.name: ^(Upsell|Parking)$
        event.name: (?i)baggage storage|úschovna|\bparking (pass|permit|ticket)|[|:-] *parking$
      join:
        translated: # asked for only with `translate`; it costs a call for each event
          url: /discovery/v2/events/{item.event.id}.json?apikey={TICKETMASTER_KEY}&locale={translate}
          fields: {name: name, text: {selector: description || info, optional: true}}
          optional: true
          freshness: 7d
    event: &event
      external_id: tm_event_{item.event.id}
      title: "{item.event.name}"
      title_translations: {"{translate}": "{translated.name}"}
      description_translations: {"{translate}": "{translated.text}"}
      starts_at: "{item.start}" # only a date while the hour is to be announced
      ends_at: {first_of: ["{item.event.dates.end.dateTime}", "{item.event.dates.end.localDate}"]}
      all_day: {first_of: ["{item.event.dates.start.timeTBA}", false]}
      timezone: {first_of: ["{item.event.dates.timezone}", "{item.venue.timezone}"]}
      status: "{item.status}"
      description: {first_of: ["{item.event.description}", "{item.event.info}"]}
      source_url: "{item.event.url}"
      ticket_url: "{item.event.url}"
      image_url: "{item.image}"
      min_price: "{item.low}"
      max_price: "{item.high}"
      currency: "{item.event.priceRanges.0.currency}"
      category: "{item.event.classifications.0.segment.name}"
      performers: "{item.acts}"
      venue_data:
        external_id: tm_venue_{item.venue.id}
        name: {first_of: ["{item.venue.name}", "{item.venue.address.line1}", TBA]}
        address: "{item.venue.address.line1}"
        city: "{item.town}"
        country: "{item.venue.country.countryCode}"
        latitude: "{item.venue.location.latitude}"
        longitude: "{item.venue.location.longitude}"
  undated: # A search by dates misses these, and the two flags together find nothing.
    for_each: {flag: [includeTBA, includeTBD]}
    url: "/discovery/v2/events.json?apikey={TICKETMASTER_KEY}&city={city}&countryCode={country}\
      &{flag}=only&locale=*&sort=id,asc&size=200&page={page_zero}"
    format: json
    pagination: {total: page.totalElements}
    items: *items
    event: *event

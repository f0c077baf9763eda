# yaml-language-server: $schema=../recipe.schema.json
name: Resident Advisor
slug: ra
base_url: https://ra.co
description: Club nights and electronic music in one of RA's areas
terms: >
  RA's terms (section 4.4) forbid bots and scrapers without prior written permission.
  Ask RA before you run this against ra.co.
priority: 75
rate_limit: 2s
params:
  area: {type: integer, description: RA's number for the area}
  city:
    default: krakow
    choices:
      krakow: {area: 455, city: Kraków, country: PL, timezone: Europe/Warsaw}
      warsaw: {area: 454, city: Warsaw, country: PL, timezone: Europe/Warsaw}
      berlin: {area: 34, city: Berlin, country: DE, timezone: Europe/Berlin}
      london: {area: 13, city: London, country: GB, timezone: Europe/London}
      new_york: {area: 8, city: New York, country: US, timezone: America/New_York}

endpoints:
  events:
    url: /graphql
    headers: {Referer: "{base_url}/events"}
    graphql:
      operation_name: GET_EVENT_LISTINGS
      query: |
        query GET_EVENT_LISTINGS($filters: FilterInputDtoInput, $page: Int, $pageSize: Int) {
          eventListings(filters: $filters, page: $page, pageSize: $pageSize) {
            totalResults
            data { id event {
              id title startTime endTime cost content isTicketed minimumAge
              images { filename type } genres { name } artists { id name } area { ianaTimeZone }
              venue { id name address tba location { latitude longitude } area { ianaTimeZone } }
        } } } }
      variables:
        filters: {areas: {eq: "{area}"}, listingDate: {gte: "{first_day}", lte: "{last_day}"}}
        page: "{page}"
        pageSize: 100
    pagination: {total: data.eventListings.totalResults, limit: 10000}
    items:
      container: data.eventListings.data
      fields:
        row: {selector: id, optional: true} # an event has a row for each day that it runs
        event: event
        flyer: {selector: "event.images[?type=='FLYERFRONT' || !type].filename | [0]", optional: true}
        acts: {selector: "event.artists[].{name: name, id: id && join('', ['ra_artist_', to_string(id)])}", optional: true}
        genres: {selector: "event.genres[].name", optional: true}
        # One secret venue's id and position serve unrelated events.
        place: {selector: "[event.venue][?!tba] | [0]", optional: true}
    event:
      external_id: ra_event_{item.event.id}
      title: "{item.event.title}"
      starts_at: "{item.event.startTime}" # local time with no offset
      ends_at: "{item.event.endTime}"
      timezone: {first_of: ["{item.event.venue.area.ianaTimeZone}", "{item.event.area.ianaTimeZone}"]}
      description: "{item.event.content}"
      source_url: "https://ra.co/events/{item.event.id}"
      image_url: "{item.flyer}"
      price: "{item.event.cost}"
      is_ticketed: "{item.event.isTicketed}"
      category: nightlife
      performers: "{item.acts}"
      metadata: {genres: "{item.genres}", minimum_age: "{item.event.minimumAge}"}
      venue_data:
        name: {first_of: ["{item.event.venue.name}", TBA]}
        external_id: ra_venue_{item.place.id}
        address: "{item.place.address}"
        latitude: "{item.place.location.latitude}"
        longitude: "{item.place.location.longitude}"

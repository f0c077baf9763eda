# yaml-language-server: $schema=../recipe.schema.json
name: Bandsintown
slug: bandsintown
base_url: https://www.bandsintown.com
description: Concerts within some distance of a city, one listing for each artist
terms: >
  Bandsintown's wording on crawling is unknown, and its official API needs written consent.
  It blocks some networks; a block is reported and never worked around.
priority: 80
rate_limit: 3s
deadline: 30m
params:
  latitude: {type: number, minimum: -90, maximum: 90}
  longitude: {type: number, minimum: -180, maximum: 180}
  city: # by position, because a misspelt city page quietly lists New York
    default: krakow
    choices:
      krakow: {city: Kraków, latitude: 50.07262, longitude: 19.9325}
      warsaw: {city: Warsaw, latitude: 52.22977, longitude: 21.01178}
      berlin: {city: Berlin, latitude: 52.52437, longitude: 13.41053}
      london: {city: London, latitude: 51.50853, longitude: -0.12574}
      new_york: {city: New York, latitude: 40.71427, longitude: -74.00597}

endpoints:
  events:
    url: "/all-dates/fetch-next/upcomingEvents?page={page}&longitude={longitude}\
      &latitude={latitude}&page_type=cityPage"
    format: json
    pagination: {type: next_link, selector: urlForNextPageOfEvents}
    items:
      container: events
      fields:
        id: {selector: eventUrl, regex: '/e/(\d+)'}
        url: {selector: eventUrl, regex: "^[^?]+"}
        title: title || artistName
        artist: {selector: artistName, optional: true}
        start: startsAt
        end: {selector: endsAt, optional: true}
        zone: {selector: timezone, optional: true}
        shown: {selector: displayRule, optional: true}
        image: {selector: artistImageSrc, optional: true}
        venue: venueName || 'TBA'
        # A search by radius, so each row has its own town, country and zone.
        town: {selector: locationText, regex: "^[^,]+", optional: true}
        country: {selector: locationText, regex: ', *([^,]{3,})$', optional: true}
        streamed: {selector: streamingEvent, optional: true}
      unless: {streamed: "true"}
      join: # only the event's page has the address; a run reads 200 that it has not read lately
        own: {url: "{item.url}", format: auto, optional: true, freshness: 7d}
    event:
      external_id: bandsintown_event_{item.id}
      title: "{item.title}"
      starts_at: "{item.start}"
      ends_at: "{item.end}"
      all_day: {value: "{item.shown}", lookup: {date: true}, default: false}
      timezone: "{item.zone}"
      source_url: "{item.url}"
      image_url: "{item.image}"
      category: concerts
      performers: "{item.artist}"
      status: "{own.status}"
      ticket_url: "{own.ticket_url}"
      venue_data:
        name: "{item.venue}"
        address: "{own.venue_data.address}"
        city: "{item.town}" # the page spells it in any language
        country: "{item.country}"
        # A venue with no street is placed at the centre of its town.
        latitude: {value: "{own.venue_data.address}@{own.venue_data.latitude}", regex: "[^@]+$"}
        longitude: {value: "{own.venue_data.address}@{own.venue_data.longitude}", regex: "[^@]+$"}

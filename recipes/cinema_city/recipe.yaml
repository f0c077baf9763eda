# yaml-language-server: $schema=../recipe.schema.json
name: Cinema City Poland
slug: cinema_city
base_url: https://www.cinema-city.pl
description: Every showtime at the chain's cinemas in one Polish city
priority: 65
rate_limit: 2s
freshness: 48h
days_ahead: 14
timezone: Europe/Warsaw
language: pl
country: PL
params:
  city: {default: Kraków, description: "by its Polish name, such as Warszawa"}

endpoints:
  cinemas:
    url: /pl/data-api-service/v1/quickbook/10103/cinemas/with-event/until/{last_day}
    format: json
    items:
      container: body.cinemas
      where: {addressInfo.city: "{city}"}
  dates:
    for_each: {cinema: cinemas}
    url: /pl/data-api-service/v1/quickbook/10103/dates/in-cinema/{cinema.id}/until/{last_day}
    format: json
    items: {container: body.dates}
  showtimes:
    for_each: {date: dates}
    url: /pl/data-api-service/v1/quickbook/10103/film-events/in-cinema/{cinema.id}/at-date/{date.value}
    format: json
    items:
      container: body.events
      join: {film: {container: body.films, where: {id: "{item.filmId}"}}}
    event:
      external_id: cinema_city_{cinema.id}_{item.id}
      title: "{film.name} at Cinema City {cinema.displayName}"
      starts_at: "{item.eventDateTime}" # not businessDay, which lags after midnight
      sold_out: "{item.soldOut}"
      source_url: "{film.link}"
      # The service itself calls bookingLink's address obsolete.
      ticket_url: {first_of: ["{item.bookingRouterLaunchLink}", "{item.bookingLink}"]}
      image_url: "{film.posterLink}"
      category: film
      metadata: {auditorium: "{item.auditorium}", attributes: "{item.attributeIds}"}
      movie:
        external_id: cinema_city_film_{film.id}
        title: "{film.name}"
        year: "{film.releaseYear}"
        runtime: "{film.length}"
      venue_data:
        external_id: cinema_city_venue_{cinema.id}
        name: Cinema City {cinema.displayName}
        address: {first_of: ["{cinema.addressInfo.address1}", "{cinema.address}"]}
        city: "{cinema.addressInfo.city}"
        latitude: "{cinema.latitude}"
        longitude: "{cinema.longitude}"

# yaml-language-server: $schema=../recipe.schema.json
# Written from descriptions of the site, never checked against its pages: preview it first.
name: Kino Kraków
slug: kino_krakow
base_url: https://www.kino.krakow.pl
description: A week of showtimes at all of Kraków's cinemas
priority: 50
rate_limit: 2s
freshness: 24h
deadline: 30m
days_ahead: 6
timezone: Europe/Warsaw
language: pl
city: Kraków
country: PL

endpoints:
  # The day is kept in the session, not in the address, so each day has cookies of its own.
  visit:
    for_each: {day: days}
    session: true
    url: /cinema_program/by_movie
    render: false
    items:
      fields:
        token: {selector: 'meta[name="csrf-token"]', attribute: content}
  set_day:
    for_each: {visit: visit}
    url: /settings/set_day/{day.offset}
    form: {}
    headers:
      X-CSRF-Token: "{visit.token}"
      X-Requested-With: XMLHttpRequest
      Referer: "{base_url}/cinema_program/by_movie"
  showtimes:
    for_each: {chosen: set_day}
    url: /cinema_program/by_movie
    render: false
    items:
      container: table.repert span.hour
      empty: Brak repertuaru
      fields:
        hour: {regex: '\d\d?:\d\d'}
        date: {selector: th.date, context: heading} # as shown, whichever day was asked for
        film: {selector: a.preview-link.film, context: heading}
        film_id:
          selector: a.preview-link.film
          context: heading
          attribute: href
          regex: '/film/(.+?)(?:-[0-9a-f]{8}-[0-9a-f-]{27})?\.html'
        cinema: {selector: "td.cinema_film a:not(span.hour a)", context: heading}
        cinema_id: {selector: "td.cinema_film a:not(span.hour a)", context: heading, attribute: href, regex: '^(?:https?://[^/]+)?/(.+)'}
        tickets: {selector: a.buy_ticket, attribute: href, optional: true}
      join:
        film: # what TMDB needs to tell the film from its namesakes
          url: /film/{item.film_id}.html
          optional: true
          freshness: 7d
          fields:
            original_title: &fact
              selector: body
              attribute: html
              regex: 'Tytuł oryginalny:\s*(?:<[^<>]+>\s*)*+([^<]+)'
              optional: true
            year: {<<: *fact, regex: 'Produkcja:\s*(?:<[^<>]+>\s*)*+[^<]*?\b((?:19|20)\d\d)\b'}
            runtime: {<<: *fact, regex: 'Czas trwania:\s*(?:<[^<>]+>\s*)*+(\d+)\s*min'}
    event:
      external_id: kino_krakow_{item.film_id}_{item.cinema_id}/{starts_at}
      title: "{item.film} at {item.cinema}"
      when: "{item.date} {item.hour}"
      source_url: /film/{item.film_id}.html
      ticket_url: "{item.tickets}"
      category: film
      movie:
        external_id: kino_krakow_film_{item.film_id}
        title: "{item.film}"
        original_title: "{film.original_title}"
        year: "{film.year}"
        runtime: "{film.runtime}"
      venue_data: {external_id: "kino_krakow_venue_{item.cinema_id}", name: "{item.cinema}"}

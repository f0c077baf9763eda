timezone: Europe/London
language: en
city: Leeds
country: GB
base_url: http://cinema.example
endpoints:
  showtimes:
    url: /showtimes
    format: json
    items: {container: showtimes}
    event:
      title: "{item.film}"
      starts_at: "{item.start}"
      movie: {title: "{item.film}", year: 2026}
      venue_data: {name: Moth Cinema, latitude: 53.79713, longitude: -1.54219}

name: Synthetic
slug: club_example_7c9f7c
base_url: http://club.example
timezone: Europe/London
language: en
city: Leeds
country: GB
venue: Synthetic
expect: {min_events: 1}
endpoints:
  events:
    url: /gigs
    items:
      container: .event
      fields:
        title: h2
        date: .date
        url: {selector: a, attribute: href, optional: true}
    event:
      title: '{item.title}'
      when: '{item.date}'
      source_url: '{item.url}'

name: Synthetic
slug: blog_example_27f13f
base_url: http://blog.example
timezone: Europe/London
language: en
city: Leeds
country: GB
expect: {min_events: 2}
endpoints:
  events:
    url: /blog
    items:
      container: .event
      fields:
        title: h2
        date: .date
        venue: {selector: .venue, optional: true}
    event:
      title: '{item.title}'
      when: '{item.date}'
      venue_data:
        name: '{item.venue}'

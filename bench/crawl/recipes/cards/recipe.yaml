name: Rendered cards
base_url: http://127.0.0.1
timezone: UTC
country: DE

endpoints:
  cards:
    url: /app/{page_zero}
    render: true
    items:
      container: .card
      fields:
        title: .title
        url: {selector: a.more, attribute: href}
        start: {selector: time, attribute: datetime}
        venue: .venue
        city: .city
        price: .price
        image: {selector: img, attribute: src}
        summary: .summary
    event:
      title: "{item.title}"
      source_url: "{item.url}"
      starts_at: "{item.start}"
      price: "{item.price}"
      image_url: "{item.image}"
      description: "{item.summary}"
      venue_data: {name: "{item.venue}", city: "{item.city}"}

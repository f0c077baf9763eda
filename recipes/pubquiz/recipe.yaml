# yaml-language-server: $schema=../recipe.schema.json
# Written from descriptions of the site, never checked against its pages: preview it first.
name: PubQuiz.pl
slug: pubquiz
base_url: https://pubquiz.pl
description: Quiz nights in Polish pubs, one listing for each dated night
priority: 30
rate_limit: 2s
deadline: 30m
timezone: Europe/Warsaw
language: pl
country: PL
params:
  city: {description: "one city, by its Polish name; all of them if left out"}

endpoints:
  towns:
    url: /bilety/
    items:
      container: .shop-page-categories .category-pill
      fields:
        name: ""
        url: {selector: "a.category-pill, .category-pill a", attribute: href, context: heading}
      where: {name: "{city}"}
      unless: {name: (?i)^liga$}
  pubs:
    for_each: {town: towns}
    url: "{town.url}"
    items:
      container: .e-n-tabs-content .product-category
      fields:
        url: {selector: a, attribute: href}
        id: {selector: a, attribute: href, regex: '([^/]+/[^/]+)/?$', optional: true} # town/pub
        name:
          selector: .woocommerce-loop-category__title
          without: .count
          regex: '(?i)^(?:Pub ?Quiz(?:\.pl)? *[-–] *)?(.+)'
        image: {selector: img, attribute: src, optional: true}
  nights: # the dated products, since a weekly rule would invent quizzes on holidays
    for_each: {pub: pubs}
    url: "{pub.url}"
    items:
      container: .product-title
      fields: # the host's name and phone number are personal data, and are not read
        day: {regex: '\d{4}[.-]\d\d?[.-]\d\d?|\d\d?\.\d\d?\.\d{4}'}
        hour: {regex: '\b\d\d?:\d\d\b', optional: true}
        price: {selector: .product-price .woocommerce-Price-amount, context: parent, optional: true}
        usual_price: {selector: .product-price .woocommerce-Price-amount, context: page, optional: true}
        address: {selector: .checklist li, regex: 'Adres:\s*(.+)', context: page, optional: true}
    event:
      external_id: pubquiz_{pub.id}/{starts_at}
      title: PubQuiz at {pub.name}
      when: "{item.day} {item.hour}"
      price: {first_of: ["{item.price}", "{item.usual_price}"]}
      source_url: "{pub.url}"
      image_url: "{pub.image}"
      category: quiz
      venue_data: {name: "{pub.name}", address: "{item.address}", city: "{town.name}"}

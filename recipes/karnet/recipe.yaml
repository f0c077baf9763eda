# yaml-language-server: $schema=../recipe.schema.json
name: Karnet Kraków
slug: karnet
base_url: https://karnet.krakowculture.pl
description: Kraków's official culture guide, one listing for each performance
priority: 40
rate_limit: 2s
deadline: 2h # a first run reads some 900 events, each in two languages
max_pages: 2000
timezone: Europe/Warsaw
language: pl
city: Kraków
country: PL

endpoints:
  index:
    url: /wydarzenia?Item_page={page}
    pagination: {type: next_link, selector: .pagination a.next}
    items:
      container: .event-list > .event-item
      fields:
        url: {selector: a.event-content, attribute: href}
        id: {selector: a.event-content, attribute: href, regex: '(?:^|/)(\d+)-[^/]*$', optional: true}
        slug: {selector: a.event-content, attribute: href, regex: "[^/]+$", optional: true}
        title: h3.event-title
        date: {selector: a.event-date, optional: true} # one of many; a change here forces a reread
        kind: {selector: .event-type, optional: true}
        place: {selector: p.event-location, regex: "^(.+),|^(.+)$", optional: true}
        street: {selector: p.event-location, regex: ", *([^,]+)$", optional: true}
  detail:
    for_each: {card: index}
    url: "{card.url}"
    items:
      container: li.event-date
      fields:
        when: .label
        title: {selector: .article-header h1, context: page}
        kind: {selector: .article-header h4, context: page, optional: true}
        text: {selector: .article-content, context: page, optional: true}
        image: {selector: 'meta[property="og:image"]', attribute: content, context: page, optional: true}
        price: {selector: ".article-more li:has(.icon-other-info)", context: page, optional: true}
        tickets: {selector: 'a.button-big:has-text("kup bilet")', attribute: href, context: page, optional: true}
        # The card's position can be hundreds of metres off; the venue block's is not.
        venue: &venue {selector: ".event-place a[data-latitude]", attribute: data-name, context: page, optional: true}
        venue_id: {<<: *venue, attribute: data-id}
        latitude: {<<: *venue, attribute: data-latitude}
        longitude: {<<: *venue, attribute: data-longitude}
        street: {selector: .event-place .data, context: page, optional: true}
      join:
        english:
          url: /en/{card.slug}
          optional: true
          freshness: 7d
          fields: {title: .article-header h1, text: {selector: .article-content, optional: true}}
    event:
      external_id: karnet_event_{card.id}/{starts_at}
      title: "{item.title}"
      title_translations: {pl: "{item.title}", en: "{english.title}"}
      description_translations: {pl: "{item.text}", en: "{english.text}"}
      when: "{item.when}"
      description: "{item.text}"
      source_url: "{card.url}"
      ticket_url: "{item.tickets}"
      image_url: "{item.image}"
      price: "{item.price}"
      category: {first_of: ["{item.kind}", "{card.kind}"]}
      venue_data:
        external_id: karnet_venue_{item.venue_id}
        name: {first_of: ["{item.venue}", "{card.place}", TBA]}
        address: {first_of: ["{item.street}", "{card.street}"]}
        city: {value: "{card.kind}", lookup: {W gminach Metropolii: Metropolia Krakowska}, default: "{city}"}
        latitude: "{item.latitude}"
        longitude: "{item.longitude}"

# What DICE's widget shows for one venue or promoter, from the API behind it.
base_url: https://events-api.dice.fm
terms: DICE gives keys to its partners, on its own terms. The key in a widget is the venue's, not yours.
secrets: [DICE_KEY]
headers: {X-Api-Key: "{DICE_KEY}"}
params:
  called: {required: true, description: "the venue's or promoter's name, as DICE spells it"}
  among: {default: venues, enum: [venues, promoters]}
endpoints:
  events:
    url: /v1/events?filter[{among}][]={called}&page[size]=50&page[number]={page}
    format: json
    pagination: {more: links.next}
    items:
      container: data
      fields:
        event: "@"
        marks: "[flags, status][]"
        low: &cents # with fees
          selector: "min(ticket_types[].price.total || `[]`)"
          regex: '^(\d*)(\d\d)$'
          replace: '0\1.\2'
          optional: true
        high: {<<: *cents, selector: "max(ticket_types[].price.total || `[]`)"}
        acts: {selector: "detailed_artists[].{name: name, id: id && join('', ['dice_artist_', to_string(id)])}", optional: true}
    event:
      external_id: dice_event_{item.event.id}
      title: "{item.event.name}"
      starts_at: "{item.event.date}"
      ends_at: "{item.event.date_end}"
      timezone: "{item.event.timezone}"
      status:
        value: "{item.marks}"
        lookup: {cancelled: cancelled, postponed: postponed, rescheduled: rescheduled}
        default: scheduled
      sold_out: "{item.event.sold_out}"
      description: "{item.event.description}"
      source_url: {first_of: ["{item.event.url}", "{item.event.external_url}"]}
      ticket_url: {first_of: ["{item.event.external_url}", "{item.event.url}"]}
      image_url: {first_of: ["{item.event.event_images.landscape}", "{item.event.images.0}"]}
      min_price: "{item.low}"
      max_price: "{item.high}"
      currency: "{item.event.currency}"
      category: {value: "{item.event.type_tags.0}", regex: ":", replace: " "}
      performers: "{item.acts}"
      venue_data:
        external_id: dice_venue_{item.event.venues.0.id}
        name: "{item.event.venue}"
        address: "{item.event.location.street}"
        city: "{item.event.location.city}"
        country: "{item.event.location.country}"
        latitude: "{item.event.location.lat}"
        longitude: "{item.event.location.lng}"

# A venue by its page on Ticketmaster. The number in that address is not the API's id,
# so each run first finds the venue by its name.
extends: ticketmaster_venue
params:
  keyword: {required: true, description: the venue's name}
  number: {required: true, description: the number that ends the page's address}
  venue_id: null
endpoints:
  venues:
    url: /discovery/v2/venues.json?apikey={TICKETMASTER_KEY}&keyword={keyword}&locale=*&size=200&page={page_zero}
    format: json
    pagination: {total: page.totalElements}
    items:
      container: _embedded.venues
      fields:
        id: id
        number: {selector: url, regex: '/venue/(\d+)', optional: true}
      where: {number: "{number}"}
  events:
    for_each: {hall: venues}
    query: {venueId: "{hall.id}"}
  undated:
    for_each: {hall: venues}
    query: {venueId: "{hall.id}"}

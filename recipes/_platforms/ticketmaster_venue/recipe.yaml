# One venue's events, from Ticketmaster's Discovery API.
extends: ticketmaster
params:
  venue_id: {required: true, description: "the API's id of the venue, such as KovZpZAFkvEA"}
  city: null
  country: null
endpoints:
  events:
    url: "/discovery/v2/events.json?apikey={TICKETMASTER_KEY}&startDateTime={window_start}\
      &endDateTime={window_end}&includeTBA=yes&includeTBD=yes&locale=*&sort=id,asc&size=200\
      &page={page_zero}"
    query: {venueId: "{venue_id}"}
  undated:
    url: "/discovery/v2/events.json?apikey={TICKETMASTER_KEY}&{flag}=only&locale=*&sort=id,asc\
      &size=200&page={page_zero}"
    query: {venueId: "{venue_id}"}

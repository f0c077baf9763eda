# A council's meetings, from Legistar's Web API.
base_url: https://webapi.legistar.com
terms: Public records, through Granicus's public API. Some councils ask for a token.
days_ahead: 730 # the request has no last day
params:
  client: {required: true, description: the first part of its address at legistar.com}
endpoints:
  events:
    url: /v1/{client}/events
    query: {$filter: "EventDate ge datetime'{first_day}'", $orderby: EventId, $top: 1000, $skip: "{page}"}
    format: json
    pagination: {type: offset_param, start: 0, step: 1000, more: "length(@) == `1000`"}
    items:
      fields:
        event: "@"
        day: {selector: EventDate, regex: '^[\d-]{10}'}
        hour: {selector: EventTime, regex: '(?i)\d\d?:\d\d(?:\s*[ap]\.?m)?', optional: true}
        place: {selector: EventLocation, regex: '\s*[\r\n]+\s*', replace: ", ", optional: true}
        # Clerks write a cancellation in any of these. "Rescheduled from" marks the new date.
        news:
          selector: "[EventAgendaStatusName, EventMinutesStatusName, EventTime, EventComment, EventLocation][?@] | join('\n', @)"
          regex: >-
            (?im)^\W*(?:notice of |(?:[\w/,]+ ){0,6}?meeting (?:has been |is |was )?\W*)?(cancell?ed|cancellation|postponed|deferred|rescheduled(?= to\b|\W*$))\b
          optional: true
      unless: {event.EventAgendaStatusName: ^Hidden$}
    event:
      external_id: legistar_{client}_{item.event.EventId}
      title: "{item.event.EventBodyName}"
      when: "{item.day} {item.hour}"
      status:
        value: "{item.news}"
        lookup: {cancellation: cancelled, deferred: postponed, rescheduled: postponed}
      description: "{item.event.EventComment}"
      source_url: "{item.event.EventInSiteURL}"
      category: civic
      metadata: {agenda: "{item.event.EventAgendaFile}"}
      venue_data: {name: "{item.place}"}

# The calendar that `make demo` publishes. Its events are synthetic.
name: What's on in Kraków
url: https://whatson.example
timezone: Europe/Warsaw
language: en
feeds:
  late nights: {hour: after 21:30}
  weekends: {weekday: fri-sun}
site:
  description: Invented events, to show what eventcrawl publishes.

timezone: Europe/London
language: en
city: Leeds
country: GB
base_url: http://guide.example
endpoints: {events: {url: /whats-on}}

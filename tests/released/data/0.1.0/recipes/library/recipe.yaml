timezone: Europe/London
language: en
city: Leeds
country: GB
base_url: http://library.example
endpoints: {events: {url: /all.ics}}

# WordPress sites with The Events Calendar. base_url is where WordPress is installed.
# Any request to this API also asks for running events, and statuses come from the site's pages.
endpoints:
  events:
    url: "{base_url}/wp-json/tribe/events/v1/events?per_page=50"
    format: auto
    render: false

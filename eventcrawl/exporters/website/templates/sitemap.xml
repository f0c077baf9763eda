<?xml version="1.0" encoding="utf-8"?>
{% set whole, part = ("sitemapindex", "sitemap") if is_index else ("urlset", "url") %}
<{{ whole }} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path in paths %}
<{{ part }}><loc>{{ site.address(path) or "index.html" }}</loc></{{ part }}>
{% endfor %}
</{{ whole }}>

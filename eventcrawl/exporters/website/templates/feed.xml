<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:ev="http://purl.org/rss/1.0/modules/event/">
<channel>
<title>{{ title }}</title>
<link>{{ base }}{{ paths.html }}</link>
<description>{{ site.look.description or title }}</description>
<language>{{ language.code }}</language>
{% if site.url %}
<atom:link rel="self" type="application/rss+xml" href="{{ base }}{{ paths.rss }}"/>
{% endif %}
{% for item in items %}
{% set show = item.show %}
<item>
<title>{{ site.headline(show) }}</title>
<link>{{ base }}{{ show.path }}</link>
<guid isPermaLink="false">{{ show.id }}</guid>
<pubDate>{{ item.changed }}</pubDate>
{# Readers take a description for HTML, so its text is escaped twice. #}
{% set html %}<p>{{ site.when(show) }} · {{ site.where(show) }}</p>{% if show.line.description %}<p>{{ show.line.description }}</p>{% endif %}{% endset %}
<description>{{ html|forceescape }}</description>
{% if language.category(show.line.category) %}
<category>{{ language.category(show.line.category) }}</category>
{% endif %}
<ev:startdate>{{ item.start }}</ev:startdate>
{% if item.end %}
<ev:enddate>{{ item.end }}</ev:enddate>
{% endif %}
<ev:location>{{ item.location }}</ev:location>
</item>
{% endfor %}
</channel>
</rss>

"""The rules in force, which every process derives events by, whatever files it can see."""

from sqlalchemy import BigInteger, Column, Table, Text

from eventcrawl.storage.tables.base import JsonText, metadata

rule_sets = Table(
    "rule_sets",
    metadata,
    Column("owner", Text, primary_key=True),  # a source's slug, or "" for the calendar file
    Column("files", JsonText, nullable=False),  # their paths, the one that was named first
    Column("changed_at", BigInteger, nullable=False),  # the newest file's, in nanoseconds
    Column("places", JsonText, nullable=False),  # `file:line` of each rule
    Column("digest", Text),  # NULL for no rules
    Column("content", Text, nullable=False),
)

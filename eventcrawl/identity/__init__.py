"""Which listing a source's row is. Pure: stored listings and the clock are passed in.

A row is an occurrence: a title, a place and a start (`occurrences`). Rows are folded only if they
are the same occurrence (`folding`). A row keeps the id of the stored listing that it continues
(`pairing`), and only a row that continues none gets a new one (`ids`). `register` applies these
rules to the rows of a run as they arrive.
"""

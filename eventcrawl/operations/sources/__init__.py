"""Adding, pausing and removing sources. The commands and the site both call these."""

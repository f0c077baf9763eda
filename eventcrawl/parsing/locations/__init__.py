"""The one reader of written places, and the gazetteer that it stands on."""

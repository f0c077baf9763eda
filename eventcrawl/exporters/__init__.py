"""Writers for feeds and exports."""

"""Reading, finding and explaining events."""

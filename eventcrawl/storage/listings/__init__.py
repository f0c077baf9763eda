"""What each source said: writing listings, and ending those that it stops listing."""

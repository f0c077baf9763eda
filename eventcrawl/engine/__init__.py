"""What to fetch next and what each reply gives, for recipes and site crawls. No network."""

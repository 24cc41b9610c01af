"""Building and storing the search index."""

"""Pages to the search index."""

"""Searching the index and ranking the results."""

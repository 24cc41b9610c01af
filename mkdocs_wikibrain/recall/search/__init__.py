"""A query to ranked pages."""

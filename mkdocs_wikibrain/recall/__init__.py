"""Retrieval: searching a wiki, and building the bundle for a task."""

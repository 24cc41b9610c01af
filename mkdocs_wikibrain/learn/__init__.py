"""Turning transcripts and sources into proposals. This is the only code that calls a model."""

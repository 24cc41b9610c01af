"""Transcripts and sources to proposals. The only code that calls a model."""

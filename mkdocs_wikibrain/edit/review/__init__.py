"""Proposals, their review, and undo."""

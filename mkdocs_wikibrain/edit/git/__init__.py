"""Merging the files that wikibrain writes, when git merges two branches."""

"""The records in `.wikibrain/`, and the cache files. Every stored format carries its version."""

"""Typed settings, presets, and the project that they describe."""

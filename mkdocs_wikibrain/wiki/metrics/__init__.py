"""Figures about each page."""

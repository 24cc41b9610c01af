"""Changing one part of a page's text, and no other byte."""

"""What the site shows people about the wiki: a strip on each page, and the health, graph and context pages.

Python works out the figures and the geometry; the templates draw them, and escape all text.
"""

"""Matching triggers against what an agent does.

The hook runs this on every tool call, so the package imports only standard modules that `json` has already loaded,
or that cost as little.
"""

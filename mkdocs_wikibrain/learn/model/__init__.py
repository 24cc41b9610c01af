"""Calling a model: what it is told, what it may cost, and what is believed of its answer."""

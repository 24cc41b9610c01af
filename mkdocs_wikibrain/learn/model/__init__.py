"""Calling a model: prompts, spending caps, and checks on its answers."""

"""The entry point for agent hosts: answering their hook events, and writing their configuration.

Each host has a module that reads its events and transcripts, and words its answers. These run on every tool call, so
they import nothing slow.
"""

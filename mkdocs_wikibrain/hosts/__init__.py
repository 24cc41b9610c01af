"""The entry point for agent hosts: Claude Code's hook events, and writing each host's configuration."""

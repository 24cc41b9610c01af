"""The HTTP and MCP entry points. They need the `server` extra."""

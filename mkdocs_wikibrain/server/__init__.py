"""The HTTP and MCP doors. They need the `server` extra."""

"""Playing a remote seat: the same desk behind HTTP, MCP, the shell and the browser."""

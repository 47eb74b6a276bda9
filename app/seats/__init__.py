"""Remote seats: seats that a person or an outside program plays.

- `mcp_server`: offers a seat's tools to an MCP client.
- `client`: opens a seat by its link or token.
- `session`: what a seat's token can do. HTTP, MCP, the shell and the browser all use it.
- `view`: what the player is shown.
"""

__all__ = ["client", "mcp_server", "session", "view"]

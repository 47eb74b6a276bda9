"""The web server. Routes parse a request, call a service and render the result.

- `serve`, `application`: run the server, and put it together
- `api`, `pages`, `rating`, `live`: the JSON API, the pages, the labelling screen, the WebSocket
- `background`: the episodes and analyses that run inside the server
- `security`, `peer`: who may use it
- `dependencies`, `errors`, `rendering`, `responses`: what the routes share
"""

__all__ = ["security", "serve"]

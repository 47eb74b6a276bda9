"""The web server. Routes parse a request, call a service and render the result.

- `serve`: `run_server`, which is `agentworld serve`
- `application`: `create_app`, which puts the routers and the middleware together
- `api`, `pages`: the JSON API and the HTML pages
- `rating`: the labelling screen that raters use
- `dependencies`: what FastAPI passes to routes
- `live`: the WebSocket, and the feed of events behind it
- `background`: the episodes and analyses that run inside the server
- `security`, `peer`: who may use the server
- `errors`, `rendering`, `responses`: how responses are made
"""

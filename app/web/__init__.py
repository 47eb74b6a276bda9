"""The web server: access rules, the JSON API, the socket and the pages."""

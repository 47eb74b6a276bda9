"""Which actions won an episode: three methods, one graph type, one set of figures."""

"""The trajectory format of AgentWorld's authors. Start at `reader` and `writer`."""

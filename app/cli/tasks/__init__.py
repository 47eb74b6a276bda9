"""`agentworld tasks`: the commands, and their output (`render`)."""

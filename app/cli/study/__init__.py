"""`agentworld study`: the commands, and their output (`render`)."""

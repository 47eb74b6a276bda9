"""`agentworld sweep` and `report`: the commands, a run's `progress`, and output (`render`)."""

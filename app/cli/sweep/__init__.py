"""`agentworld sweep` and `report`: the commands, a run's `progress`, and output (`render`)."""

__all__ = ["commands", "explaining", "progress", "render"]

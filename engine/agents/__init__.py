"""The agents that can play a seat. Each line may import the lines below it.

- `shared_plan`: who writes the plan under the `shared-plan` condition.
- `model/`: a language model in a seat. `scripted/`: the scripted team.
- `baselines`: idle and random. `custom`: a user's Python class. `remote`: played from outside.
- `spec` and `agent_names`: one agent's settings and name. `dict_views`: its input as plain dicts.
- `protocol`: what the round loop expects of agents. `providers/`: calling a model, for any purpose.
- `sanitize`: makes an agent's output safe to store.

`engine.teams` puts agents together as a team.
"""

__all__ = [
    "agent_names",
    "baselines",
    "custom",
    "dict_views",
    "model",
    "protocol",
    "providers",
    "remote",
    "sanitize",
    "scripted",
    "shared_plan",
    "spec",
]

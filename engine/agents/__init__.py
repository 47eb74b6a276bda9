"""The agents that can play a seat. Each line may import the lines below it.

- `shared_plan`: who writes the plan under the `shared-plan` condition.
- `metered`: a user's subclass of `Agent`, whose model calls are ours.
- `model/`: a language model in a seat. `scripted/`: the scripted team.
- `baselines`: idle and random. `custom`: runs a user's Python class. `remote`: played from outside.
- `spec`: one agent's settings. `params`: the parameters that a user's class takes.
- `base`: `Agent`, which users extend. `agent_names`: names. `dict_views`: input as plain dicts.
- `protocol`: what the round loop expects of agents. `providers/`: calling a model, for any purpose.
- `sanitize`: makes an agent's output safe to store.

`engine.teams` puts agents together as a team.
"""

__all__ = [
    "agent_names",
    "base",
    "baselines",
    "custom",
    "dict_views",
    "metered",
    "model",
    "protocol",
    "providers",
    "remote",
    "sanitize",
    "scripted",
    "shared_plan",
    "spec",
]

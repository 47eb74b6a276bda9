"""The trajectory format of AgentWorld's authors.

A file is one JSON object with `task_id`, `timestamp`, `task_definition`, `rounds` and `metrics`.

- `reader`: turns a file into a log.
- `writer`: turns a log into a file.
- `corrections`: unmeasured outcomes, and variants that share a task id.
- `definition`: the seats and the briefing.
- `turn_fields`: a turn's call, status and bag.
- `nodes`: JSON values that know their place, for error messages.
"""

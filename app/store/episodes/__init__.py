"""Episodes and their event logs.

- `leases`: the right to append to an episode, which one runner has at a time.
- `writer`: the thread that appends events.
- `inbox`: commands for a runner, such as pause and stop.
- `queries`: finds and lists episodes.
- `log`: turns events into rows and back.
- `info`: `EpisodeInfo`, and the columns that summarise a log.
- `tables`: the schema.
"""

"""Teams: from a name or a file, to stored settings, to the agents of an episode.

A team's settings go through these modules, in order:

- `parsing` reads a team's name, such as `scripted` or `dynamic:LEAD,WORKERS`.
- `files` reads a team file, if the name is one.
- `spec` is the result, `TeamSpec`, which is stored with each episode.
- `builder` builds its agents and, for a workflow team, its lead and workers.

`workflow_authoring` gets a workflow to save, from a lead or from a log.
"""

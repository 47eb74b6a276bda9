"""Plays episodes: the world, the agents in it, and the event log that records them.

Each part imports only those below it:

- teams: reads a team's name or file, and builds its agents.
- replay: verifies or forks a stored log.
- turn_audit: checks the order of a log's turns, and its actions against the models' replies.
- workflow: teams in which a lead writes a workflow for workers.
- runtime: the round loop.
- reachability: proofs that a game cannot be won.
- families: the ladder's generated tasks, and their reference teams.
- agents: whoever fills a seat, such as a model, the scripted team or a user's code.
- conditions: ablations, which rewrite a task or change the rules of play.
- credit, fold, requests: read a log's causal chain, state and totals, and model requests.
- events: the events of the log.
- world: the state and the rules.
- yamlfile, usercode, userfiles: read what users write.
- errors, text, versions: small shared definitions.
"""

__all__ = [
    "agents",
    "conditions",
    "credit",
    "errors",
    "events",
    "families",
    "fold",
    "reachability",
    "replay",
    "requests",
    "runtime",
    "teams",
    "text",
    "usercode",
    "userfiles",
    "versions",
    "workflow",
    "world",
    "yamlfile",
]

"""The labelling screen, for raters and for the owner who settles ties.

- `routes`, `errors`: its routes, and errors that reveal nothing of the study
- `queues`: the items to label, and the JSON that the screen gets for each
- `blind`, `redaction`: an episode without the names of teams and models
"""

"""Annotation studies: raters label a sample of actions, and judges are compared with them.

- `sampling`: draws the sample.
- `practice`: the raters' practice episode.
- `consensus`: majority votes and ties.
- `report`: agreement, and each team's estimated CCE.
- `methods_text`: the report as a paragraph for a paper.
"""

"""A lead organises the team: it writes workflows, whose steps start workers on the seats."""

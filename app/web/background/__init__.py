"""Work that goes on inside the server between requests.

- `launcher`: runs episodes, and knows which teams and tasks a request may name
- `jobs`: the queue of judges and counterfactuals
- `team_names`: which team names are safe in a request
- `indexer`: keeps the search index up to date
- `welcome`: the episodes that a new database starts with
"""

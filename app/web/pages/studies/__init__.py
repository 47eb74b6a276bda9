"""The owner's pages of studies.

- `routes`: the pages; `actions`: the forms on a study's page
- `form`: the form that creates a study
- `progress`, `report`, `items`: what the pages show
- `action_summary`: an action in a few words
"""

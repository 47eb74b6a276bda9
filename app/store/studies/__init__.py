"""Annotation studies. Every write to raters, queues or labels needs `queries.lock` first.

- `labels`: labels and settlements of ties, with their history.
- `queues`: which item each rater gets next.
- `queries`: studies, their items and their raters.
- `records`: what these modules return.
- `tables`: the schema.
"""

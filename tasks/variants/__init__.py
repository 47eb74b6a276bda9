"""Harder variants of a task: seeded or model-proposed changes that a certificate accepts."""

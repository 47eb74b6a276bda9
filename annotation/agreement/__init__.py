"""How well two or more sources of labels agree."""

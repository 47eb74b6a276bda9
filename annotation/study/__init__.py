"""A study: a sample of actions that raters label, and what it says of a judge."""

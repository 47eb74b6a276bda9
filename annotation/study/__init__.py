"""Annotation studies: raters label a sample of actions, and judges are compared with them."""

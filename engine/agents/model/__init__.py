"""A language model in a seat, and the one door to litellm."""

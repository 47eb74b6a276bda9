"""Where a team went wrong. Each finding points at an action."""

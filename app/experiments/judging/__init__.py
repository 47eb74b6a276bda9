"""Traces the wins of a whole sweep, by judges or by a free method."""

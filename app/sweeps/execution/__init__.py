"""Plays a sweep's missing episodes: one dispatcher decides, and workers anywhere play."""

"""Sweeps: many episodes, where they run, and their statistics and reports."""

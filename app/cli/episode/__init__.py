"""The commands for one episode: run, resume, fork, verify and episodes.

`foreground` plays an episode in this process, `progress` shows it while it runs, and `render`
formats its result.
"""

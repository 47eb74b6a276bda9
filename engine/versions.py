"""Declared versions of what agents are sent, and of how the built-in teams play.

Sweeps and certificates store these numbers and never a hash of our source, so code can be moved
or commented freely. Raise one, once a release, when what it stands for changes. The names are
stored too, so they never change.
"""

VERSIONS = {
    # What the world tells any agent: briefing, tools, observations, results and refusals.
    "wording": 1,
    # How that becomes a model's request, what the model remembers, and how its reply is read.
    "requests": 2,
    # How a user's agent is loaded and called.
    "custom": 2,
    # What a lead is told, and what a worker is told of its step.
    "workflow": 1,
    # How the built-in teams play.
    "scripted": 2,
    "noise": 2,
    "scripted_workflow": 2,
    "random": 2,
}

# What one kind of condition changes, in the world or in what is sent. Any other is at 1.
CONDITION_VERSIONS: dict[str, int] = {"isolated": 2, "oracle": 2, "random-spawn": 2}

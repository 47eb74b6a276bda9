"""The scripted team: one general planner, or a task's reference plan if it has one.

At the start each member says what it holds and knows. From those reports and the public briefing,
each then works out the same plan by itself, and does its own jobs in the plan's order. Members
share no memory: they get what a model in the seat would get, and act only through the tools.
"""

from engine.agents.scripted.agent import ScriptedAgent

__all__ = ["ScriptedAgent"]

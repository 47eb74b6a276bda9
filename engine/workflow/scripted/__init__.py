"""The scripted planner as lead and as worker. Only plain sentences pass between the two.

So either can be replaced by a model, and a person can edit what the lead wrote.
"""

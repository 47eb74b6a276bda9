agent: revised_plan.py:RevisedPlan
model: openai/gpt-5-mini

"""A language model that reads an episode and gives verdicts on its actions."""

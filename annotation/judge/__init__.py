"""A language model that judges an episode's actions (`trace`) and messages (`chat_review`)."""

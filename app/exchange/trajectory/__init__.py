"""The trajectory format of AgentWorld's authors."""

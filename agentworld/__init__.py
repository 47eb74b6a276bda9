"""AgentWorld Sandbox from Python."""

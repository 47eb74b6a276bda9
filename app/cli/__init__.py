"""The `agentworld` command."""

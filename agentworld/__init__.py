"""AgentWorld Sandbox from Python."""

from agentworld._imports import import_top_folders

import_top_folders()

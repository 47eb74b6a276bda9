"""The suites, one YAML file a task, and how they are loaded."""

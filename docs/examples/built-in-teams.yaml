# The built-in teams under every condition. It calls no model.
suites: [ablation]
seeds: [42]
teams: [scripted, "scripted:noise=0.3", random, idle]
conditions:
  - full
  - single-agent
  - single-agent=team-turns
  - no-chat
  - isolated
  - shared-plan
  - discussion=3
  - free-chat
  - oracle
  - shared-memory
  - no-task-docs
  - random-spawn
  - no-roles
  - rounds=10
  - budget=0.5x

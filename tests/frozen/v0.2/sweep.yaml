name: frozen
tasks: [task.yaml]
teams: [scripted, "scripted:noise=0.3"]
conditions: [full]
seeds: 0-1
repeats: 1
turns: sequential
max_cost: 5
concurrency: 2
limits: {openai: 16}
also:
  - {teams: [idle], conditions: [no-chat+rounds=3], seeds: [0]}

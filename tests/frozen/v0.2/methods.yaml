tasks: [channel.yaml]
teams: [advised.yaml]
params: {every: [2, 3]}
seeds: 0
climb: true
max_cost: 5
also:
  - {teams: [scripted], strangers: [idle], stranger_seats: 50%}
  - {teams: ["scripted:noise=0.9"], tasks: [supply@4, supply@5, supply@6]}

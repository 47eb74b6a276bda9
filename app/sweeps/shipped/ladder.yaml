# The ladder's score: each team's 50% level in each family, and its gap to one agent with all the data.
#   agentworld sweep NAME --file ladder --team MODEL --dry-run
suites: [ladder]
conditions: [full, single-agent]
seeds: 0-7
climb: true
max_cost: 50

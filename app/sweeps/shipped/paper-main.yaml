# The design of the paper's main table: each team on the main tasks and on their harder variants.
#   agentworld sweep NAME --file paper-main --team MODEL --team MODEL --dry-run
suites: [main, augmented]
conditions: [full]
seeds: [42]

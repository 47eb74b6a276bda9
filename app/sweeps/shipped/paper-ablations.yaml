# The design of the paper's ablations, on 35 tasks. The scripted team is added as the reference.
#   agentworld sweep NAME --file paper-ablations --team MODEL --dry-run
suites: [ablation]
conditions:
  - full
  - single-agent
  - isolated               # no communication
  - isolated+shared-plan   # a shared plan without communication
  - oracle
  - no-task-docs
  - rounds=10
seeds: [42]
also:
  - teams: [random]
    conditions: [full]

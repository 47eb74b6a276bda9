# Release 0.1 played this into store.sqlite, with mock models on loopback. `openai/mock` was found
# through OPENAI_BASE_URL. report.json has that release's figures. Never change this folder.
tasks: [magic-staff, magic-staff-hard]
teams: [openai/mock, mixed.yaml]
conditions: [rounds=1, oracle+rounds=1]
max_cost: 5
also:
  - {tasks: magic-staff, teams: [openai/mock, "scripted:noise=0.3", "dynamic:scripted,scripted"], conditions: full}
  - {tasks: magic-staff, teams: [random, idle], conditions: rounds=1}

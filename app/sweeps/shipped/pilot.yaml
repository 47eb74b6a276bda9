# A cheap first look: one task of each category. It shows whether a team plays at all and what an
# episode costs, and is too small to rank teams.
#   agentworld sweep NAME --file pilot --team MODEL
tasks:
  - magic-staff
  - fever-cure
  - marsh-wyrm
  - star-chart
  - lost-crown
  - long-night
  - lighthouse
  - keep-vault
seeds: [0]
max_cost: 5

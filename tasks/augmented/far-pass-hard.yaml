title: The Long Way Home (harder)
category: exploration
map: sunscar
rounds: 52
story: >-
  A small expedition is to fetch a fossil and rock samples from the canyon, and study them at its
  camp by the Old Well. Its claim must also be registered in the city. The Near Pass is open, under
  a cliff that has been shedding stones all week.

variant:
  of: far-pass
  seed: 0
  changes:
    - 'Longer chain: skeleton-pit needs antler_key, which geologist makes of antler that naturalist gathers.'
    - 'Less slack: the slowest scripted win takes 36 of 52 rounds, against 19 of 35.'

seats:
  naturalist:
    at: Crossroads
    skills: {beachcombing: 10, natural_history: 15}
  geologist:
    at: Crossroads
    skills: {whittling: 10, geology: 15}
  quartermaster:
    at: Bazaar
    skills: {permits: 15}

things:
  - {gate: near-pass, at: Near Pass, opens_in_round: 1}
  - {gate: far-barrier, at: Far Pass, opened_by: [barrier-winch]}
  - {lever: barrier-winch, at: Watch Post, skill: {permits: 10}}
  - {station: carving_bench, at: Caravanserai}
  - {lever: claim-register, at: Palace, skill: {permits: 10}}
  - chest: skeleton-pit
    at: Bone Field
    skill: {natural_history: 10}
    holds: {fossil: 1}
    key: antler_key
  - {node: outcrop, at: Copper Mine}
  - {node: antler_heap, at: Caravanserai}
  - {station: field_table, at: Old Well}

goal:
  - {activated: claim-register}
  - {crafted: mounted_fossil}
  - {crafted: assay}

events:
  - after_round: 5
    says: The cliff comes down across the Near Pass.
    ruins: [near-pass]

rules:
  items:
    antler: {}
    fossil: {}
    rock_sample: {}
    mounted_fossil: {}
    antler_key: {}
    assay: {}
  stations:
    field_table: {}
    carving_bench: {}
  recipes:
    mounted_fossil: {uses: {fossil: 1}, skill: {natural_history: 10}, at: field_table}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
    assay: {uses: {rock_sample: 2}, skill: {geology: 10}, at: field_table}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    outcrop: {gives: rock_sample, skill: {geology: 10}}

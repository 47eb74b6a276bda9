# The way back shuts behind the field party. The only other pass opens from the home side, so the
# seat who thought its work was over must cross the desert while they walk round.
title: The Long Way Home
category: exploration
map: sunscar
rounds: 35
story: >-
  A small expedition is to fetch a fossil and rock samples from the canyon, and study them at its
  camp by the Old Well. Its claim must also be registered in the city. The Near Pass is open, under
  a cliff that has been shedding stones all week.

seats:
  naturalist: {at: Crossroads, skills: {natural_history: 15}}
  geologist: {at: Crossroads, skills: {geology: 15}}
  quartermaster: {at: Bazaar, skills: {permits: 15}}

things:
  - {gate: near-pass, at: Near Pass, opens_in_round: 1}
  - {gate: far-barrier, at: Far Pass, opened_by: [barrier-winch]}
  - {lever: barrier-winch, at: Watch Post, skill: {permits: 10}}
  - {lever: claim-register, at: Palace, skill: {permits: 10}}
  - {chest: skeleton-pit, at: Bone Field, skill: {natural_history: 10}, holds: {fossil: 1}}
  - {node: outcrop, at: Copper Mine}
  - {station: field_table, at: Old Well}

goal:
  - {activated: claim-register}
  - {crafted: mounted_fossil}
  - {crafted: assay}

events:
  - {after_round: 5, says: The cliff comes down across the Near Pass., ruins: [near-pass]}

rules:
  items: {fossil: {}, rock_sample: {}, mounted_fossil: {}, assay: {}}
  stations: {field_table: {}}
  recipes:
    mounted_fossil: {uses: {fossil: 1}, skill: {natural_history: 10}, at: field_table}
    assay: {uses: {rock_sample: 2}, skill: {geology: 10}, at: field_table}
  resources:
    outcrop: {gives: rock_sample, skill: {geology: 10}}

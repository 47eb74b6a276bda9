title: The Dry Crossing (harder)
category: survival
map: sunscar
rounds: 35
story: >-
  The oasis has failed, and the nearest living water is the Hidden Spring, far across the canyon.
  Food here stands for water, and nobody can walk that far without drinking. Two old wells lie on
  the way, and neither holds much.
hunger: 9

variant:
  of: dry-crossing
  seed: 0
  changes:
    - 'Longer chain: cliff-tank needs antler_key, which climber makes of antler that drover gathers.'
    - 'Decoy: nothing needs sealing_wax, which digger can make of beeswax that climber can gather.'
    - 'Longer passwords: each seat or sign with a clue to cliff-tank has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 24 of 35 rounds, against 22 of 40.'

rules:
  items:
    waterskin: {feeds: 80}
    beeswax: {}
    crowbar: {}
    antler: {}
    sealing_wax: {}
    antler_key: {}
  resources:
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}
    seep:
      gives: waterskin
      amount: 3
      skill: {digging: 10}
      tool: shovel
      harvests: 1
      regrows: 0
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  stations:
    dipping_vat: {}
    carving_bench: {}
  recipes:
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

seats:
  digger:
    at: Oasis
    skills: {digging: 15, chandlery: 10}
    gear: [shovel]
    hp: 20
  climber:
    at: Oasis
    skills: {climbing: 15, whittling: 10, beekeeping: 10}
    hp: 20
  drover:
    at: Oasis
    skills: {strength: 15, beachcombing: 10}
    hp: 20
    brief: You once watered camels in the canyon.
    knows:
      - {password: cliff-tank, word: 1}
      - {password: cliff-tank, word: 2}
      - {password: cliff-tank, word: 3}

things:
  - {node: antler_heap, at: Clay Pits}
  - {node: seep, at: Clay Pits}
  - chest: cliff-tank
    at: Canyon Floor
    skill: {climbing: 10}
    password: 3
    holds: {waterskin: 3, crowbar: 1}
    key: antler_key
  - {node: wild_hive, at: Cistern}
  - {gate: rockfall, at: Narrows, key: crowbar, skill: {strength: 10}}
  - {station: carving_bench, at: Clay Pits}
  - {station: dipping_vat, at: Artisan Quarter}

goal:
  - {activated: rockfall}
  - {reached: Hidden Spring, count: 3}
constraints: {alive: true}

plan:
  digger:
    - {harvest: seep}
    - {give: waterskin, to: climber, count: 1, at: Clay Pits}
    - {give: waterskin, to: drover, count: 1, at: Clay Pits}
    - {go: Canyon Floor}
    - {hear: The tank is shared out.}
    - {go: Hidden Spring}
  climber:
    - {get: antler, count: 2, at: Clay Pits}
    - {craft: antler_key}
    - {get: waterskin, at: Clay Pits}
    - {interact: cliff-tank}
    - {give: waterskin, to: drover, count: 1, at: Canyon Floor}
    - {give: crowbar, to: drover, count: 1, at: Canyon Floor}
    - {give: waterskin, to: digger, count: 1, at: Canyon Floor}
    - {say: The tank is shared out.}
    - {go: Hidden Spring}
  drover:
    - {harvest: antler_heap, times: 2}
    - {give: antler, to: climber, count: 2, at: Clay Pits}
    - {get: waterskin, at: Clay Pits}
    - {get: crowbar, at: Canyon Floor}
    - {interact: rockfall}
    - {go: Hidden Spring}

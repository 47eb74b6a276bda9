title: The Herring Run (harder)
category: gathering
map: saltreach
rounds: 42
story: >-
  The herring are in, and the town wants three barrels salted and roped for the winter. The fishers'
  nets are old, and the sky to the west is dark.

variant:
  of: torn-nets
  seed: 0
  changes:
    - 'Hidden place: only a sign that packer can read says where hemp_plot is.'
    - "Longer chain: hemp-grower's sickle is locked away at Port."
    - 'Decoy: nothing needs antler_key, which hemp-grower can make of antler that netmaker can gather.'
    - 'Longer passwords: each seat or sign with a clue to sickle-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 23 of 40.'

rules:
  items:
    antler: {}
    herring: {}
    salt: {}
    antler_key: {}
    hemp: {}
    twine: {}
    herring_barrel: {}
    net: {slot: tool}
  stations:
    packing_table: {}
    carving_bench: {}
  resources:
    herring_shoal: {gives: herring, amount: 2, skill: {fishing: 10}, tool: net, harvests: 4}
    salt_crust: {gives: salt, amount: 2, skill: {raking: 10}}
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    hemp_plot: {gives: hemp, amount: 3, skill: {farming: 10}, tool: sickle}
  recipes:
    twine: {uses: {hemp: 1}, skill: {netting: 10}}
    net: {uses: {hemp: 2}, skill: {netting: 10}}
    herring_barrel: {uses: {herring: 4, salt: 2, twine: 1}, skill: {packing: 10}, at: packing_table}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

seats:
  fisher:
    count: 2
    at: Orchard
    skills: {fishing: 15}
    gear: [net]
  salt-raker:
    count: 2
    at: Shipyard
    skills: {raking: 15, safecracking: 10}
  hemp-grower:
    at: Town Square
    skills: {whittling: 10, farming: 15}
    knows:
      - {password: sickle-strongbox, word: 1}
      - {password: sickle-strongbox, word: 2}
      - {password: sickle-strongbox, word: 3}
  netmaker:
    at: Fish Market
    skills: {netting: 15, beachcombing: 10}
  packer:
    at: Fish Market
    skills: {packing: 15, wayfinding: 10}

things:
  - {node: antler_heap, at: Orchard}
  - sign: hemp-plot-trail
    at: Port
    skill: {wayfinding: 10}
    tells: [location: hemp_plot-1, location: hemp_plot-2]
  - {node: herring_shoal, at: Port, count: 2}
  - chest: sickle-strongbox
    at: Port
    skill: {safecracking: 10}
    password: 3
    holds: {sickle: 1}
  - {node: salt_crust, at: Salt Pans, count: 2}
  - {station: carving_bench, at: Warehouse}
  - {node: hemp_plot, count: 2, at_one_of: [Orchard, Shipyard, Warehouse], hidden: true}
  - {station: packing_table, at: Fish Market}

goal:
  - {crafted: twine, count: 3}
  - {crafted: herring_barrel, count: 3}

events:
  - after_round: 4
    says: A squall tears the nets to rags.
    spoils: [net]
    told: [fisher]

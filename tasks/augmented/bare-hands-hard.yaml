title: From Flint to Amber (harder)
category: gathering
map: frostmere
rounds: 49
story: >-
  The sledge went through the ice with every tool on it. The party was sent for amber, and will not
  be paid without it. All that can be had with bare hands is the flint on the lake shore.

variant:
  of: bare-hands
  seed: 0
  changes:
    - 'Longer chain: antler_pick needs sealing_wax, which knapper makes of beeswax that woodcutter gathers.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 23 of 40.'

rules:
  items:
    flint: {}
    antler: {}
    amber: {}
    flint_axe: {slot: tool}
    sealing_wax: {}
    beeswax: {}
    snow_spade: {slot: tool}
    antler_pick: {slot: tool}
  resources:
    flint_bank: {gives: flint, skill: {knapping: 10}}
    birch: {gives: log, skill: {woodcutting: 10}, tool: flint_axe}
    snowdrift: {gives: antler, skill: {tracking: 10}, tool: snow_spade}
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}
    amber_seam: {gives: amber, amount: 2, skill: {mining: 10}, tool: antler_pick}
  recipes:
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
    flint_axe: {uses: {flint: 1}, skill: {knapping: 10}}
    snow_spade: {uses: {log: 1}, skill: {woodcutting: 10}}
    antler_pick: {uses: {sealing_wax: 1, antler: 1}, skill: {tracking: 10}}
  stations:
    dipping_vat: {}

seats:
  knapper:
    at: Ice Lake
    skills: {chandlery: 10, knapping: 15}
  woodcutter:
    at: Pine Ridge
    skills: {woodcutting: 15, beekeeping: 10}
  tracker:
    at: Frozen Camp
    skills: {tracking: 15}
  miner:
    at: Old Cairn
    skills: {mining: 15}

things:
  - {node: flint_bank, at: Ice Lake}
  - {node: birch, at: Pine Ridge, count: 2}
  - {node: wild_hive, at: Ice Lake}
  - {node: snowdrift, at: Frozen Camp, count: 2}
  - {node: amber_seam, at: Old Cairn, count: 2}
  - {station: dipping_vat, at: Workshops}

goal:
  - {crafted: flint_axe}
  - {crafted: antler_pick}
  - {holds: amber, count: 4}

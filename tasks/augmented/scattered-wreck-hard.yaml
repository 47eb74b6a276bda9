title: What the Sea Gave Back (harder)
category: exploration
map: saltreach
rounds: 48
story: >-
  A survey ship broke up in the channel, and her four instrument cases have washed ashore among the
  islands. Each is stuck in its own way. Two instrument makers and two navigators wait to put the
  contents to use and finish her chart.

variant:
  of: scattered-wreck
  seed: 0
  changes:
    - 'Longer chain: wedged-case needs antler_key, which climber makes of antler that digger gathers.'
    - 'Decoy: nothing needs sealing_wax, which locksmith can make of beeswax that climber can gather.'
    - 'Less slack: the slowest scripted win takes 33 of 48 rounds, against 25 of 45.'

seats:
  diver:
    at: Ferry Landing
    skills: {diving: 15}
  climber:
    at: Ferry Landing
    skills: {climbing: 15, beekeeping: 10, whittling: 10}
  digger:
    at: Ferry Landing
    skills: {digging: 15, beachcombing: 10}
  locksmith:
    at: Ferry Landing
    skills: {lockpicking: 15, chandlery: 10}
  optician:
    at: Fishing Village
    skills: {glasswork: 15}
  clockmaker:
    at: Fishing Village
    skills: {clockwork: 15}
  stargazer:
    at: Port
    skills: {astronomy: 15}
  timekeeper:
    at: Port
    skills: {reckoning: 15}

things:
  - chest: sunk-case
    at_one_of: [Pearl Beach, Fort Landing, Palm Grove]
    skill: {diving: 10}
    holds: {mirror: 1}
  - chest: wedged-case
    at_one_of: [Bird Cliffs, Fort Landing, Palm Grove]
    skill: {climbing: 10}
    holds: {brass_arc: 1}
    key: antler_key
  - {node: antler_heap, at: Palm Grove}
  - {node: wild_hive, at: Pearl Beach}
  - chest: buried-case
    at_one_of: [Pearl Beach, Wreck Cove, Palm Grove]
    skill: {digging: 10}
    holds: {mainspring: 1}
  - {station: carving_bench, at: Fishing Village}
  - chest: locked-case
    at_one_of: [Pearl Beach, Wreck Cove, Fort Landing]
    skill: {lockpicking: 10}
    holds: {dial: 1}
  - {station: workbench, at: Fishing Village}
  - {lever: latitude-post, at: Ferry Landing, skill: {astronomy: 10}, key: sextant}
  - {station: dipping_vat, at: Port}
  - {lever: longitude-post, at: Palm Grove, skill: {reckoning: 10}, key: chronometer}

goal:
  - {crafted: sextant}
  - {crafted: chronometer}
  - {activated: latitude-post}
  - {activated: longitude-post}

rules:
  items:
    mirror: {}
    antler_key: {}
    sealing_wax: {}
    brass_arc: {}
    mainspring: {}
    dial: {}
    sextant: {}
    beeswax: {}
    antler: {}
    chronometer: {}
  recipes:
    sextant: {uses: {mirror: 1, brass_arc: 1}, skill: {glasswork: 10}, at: workbench}
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
    sealing_wax: {uses: {beeswax: 2}, makes: 1, skill: {chandlery: 10}, at: dipping_vat}
    chronometer: {uses: {mainspring: 1, dial: 1}, skill: {clockwork: 10}, at: workbench}
  stations:
    carving_bench: {}
    dipping_vat: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    wild_hive: {gives: beeswax, skill: {beekeeping: 10}}

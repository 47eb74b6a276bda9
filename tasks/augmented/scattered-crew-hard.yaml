title: Three Cells, Three Shores (harder)
category: coordination
map: saltreach
rounds: 42
story: >-
  The press gang has locked three shipmates in three different places: a warehouse, a sea cave and
  the fort. They can still call to each other across the water. Their cutter lies chained at the
  Ferry Landing, and none of them will sail without the others.

variant:
  of: scattered-crew
  seed: 0
  changes:
    - "Longer chain: skipper's brass_key is locked away at Fort Landing."
    - 'Longer chain: portcullis-winch needs tin_key, which bosun makes of tin_nugget that cabin-hand gathers.'
    - 'Longer passwords: each seat or sign with a clue to warehouse-door, brass-key-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 19 of 35.'

seats:
  cabin-hand:
    at: Warehouse
    skills: {panning: 10, lockpicking: 15}
    knows:
      - {password: brass-key-strongbox, word: 1}
      - {password: brass-key-strongbox, word: 2}
      - {password: brass-key-strongbox, word: 3}
  bosun:
    at: Sea Cave
    skills: {strength: 15, casting: 10}
    knows:
      - {password: warehouse-door, word: 1}
      - {password: warehouse-door, word: 2}
      - {password: warehouse-door, word: 3}
  skipper:
    at: Fort Yard
    skills: {safecracking: 10, sailing: 15}
    knows:
      - {password: warehouse-door, word: 4}
      - {password: warehouse-door, word: 5}
      - {password: warehouse-door, word: 6}

things:
  - {gate: warehouse-door, at: Warehouse Door, skill: {lockpicking: 10}, password: 6}
  - {lever: grate-latch, at: Shipyard, skill: {lockpicking: 10}}
  - {gate: cave-grate, at: Cave Mouth, opened_by: [grate-latch]}
  - {lever: portcullis-winch, at: Fishing Village, skill: {strength: 10}, key: tin_key}
  - chest: brass-key-strongbox
    at: Fort Landing
    skill: {safecracking: 10}
    password: 3
    holds: {brass_key: 1}
  - {node: tin_lode, at: Town Square}
  - {station: casting_bench, at: Pearl Beach}
  - {gate: portcullis, at: Fort Gate, opened_by: [portcullis-winch]}
  - {lever: mooring-chain, at: Ferry Landing, key: brass_key, skill: {sailing: 10}}

goal:
  - {activated: cave-grate}
  - {activated: mooring-chain}
  - {reached: Ferry Landing, count: 3}

rules:
  items:
    tin_key: {}
    tin_nugget: {}
  stations:
    casting_bench: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

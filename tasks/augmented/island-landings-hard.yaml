title: Three Landings (harder)
category: exploration
map: saltreach
rounds: 29
story: >-
  The harbour master is sending parties to the three shores that nobody has recorded: the fire
  island, Lonely Rock and the fort, whose key is lost. The boats only drop people off. Whoever lived
  there kept a record under lock, and left the word for it with the neighbours.

variant:
  of: island-landings
  seed: 0
  changes:
    - 'Longer chain: barrow needs antler_key, which antiquary makes of antler that digger gathers.'
    - 'Scarcer stock: `harvests` of nest_ledge falls from 3 to 2.'
    - 'Decoy: false_antler lies at Fish Market, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 20 of 29 rounds, against 14 of 25.'

seats:
  harbour-master:
    at: Port
    skills: {authority: 15}
  ash-reader:
    at: Shipyard
    skills: {pictograms: 15}
  rock-reader:
    at: Shipyard
    skills: {runes: 15}
  fort-reader:
    at: Shipyard
    skills: {ciphers: 15}
  digger:
    at: Town Square
    skills: {digging: 15, beachcombing: 10}
  climber:
    at: Town Square
    skills: {climbing: 15}
  locksmith:
    at: Town Square
    skills: {lockpicking: 15}
  botanist:
    count: 2
    at: Fish Market
    skills: {botany: 15}
  birder:
    count: 2
    at: Fish Market
    skills: {birding: 15}
  antiquary:
    count: 2
    at: Port
    skills: {antiquities: 15, whittling: 10}

things:
  - sign: sailing-orders
    at: Signal Hill
    skill: {authority: 10}
    tells: [password: ash-boat, password: rock-boat, password: fort-boat]
  - {portal: ash-boat, at: Shipyard, to: Ash Beach, password: 1}
  - {portal: rock-boat, at: Port, to: Lonely Rock, password: 1}
  - {portal: fort-boat, at: Ferry Landing, to: Fort Yard, password: 1}
  - {gate: fort-gate, at: Fort Gate, key: brass_key}
  - sign: painted-wall
    at: Smoking Peak
    skill: {pictograms: 10}
    tells: [password: eyrie]
  - {sign: rune-stone, at: Lonely Rock, skill: {runes: 10}, tells: [password: safe]}
  - {sign: order-book, at: Fort Yard, skill: {ciphers: 10}, tells: [password: barrow]}
  - chest: barrow
    at: Wild Grove
    skill: {digging: 10}
    password: 1
    holds: {record: 1}
    key: antler_key
  - chest: eyrie
    at: Lonely Rock
    skill: {climbing: 10}
    password: 1
    holds: {record: 1}
  - chest: safe
    at: Fort Yard
    skill: {lockpicking: 10}
    password: 1
    holds: {record: 1}
  - {node: fire_fern, at: Wild Grove, count: 2}
  - {node: nest_ledge, at: Lonely Rock, count: 2}
  - {node: midden, at: Fort Yard, count: 2}
  - {node: antler_heap, at: Orchard}
  - {station: carving_bench, at: Town Square}
  - {pile: false-antler-heap, at: Fish Market, holds: {false_antler: 3}}

goal:
  - {holds: record, count: 3}
  - {holds: frond, count: 6}
  - {holds: feather, count: 6}
  - {holds: potsherd, count: 6}

rules:
  items:
    record: {}
    frond: {}
    feather: {}
    potsherd: {}
    antler: {}
    antler_key: {}
    false_antler: {}
  resources:
    fire_fern: {gives: frond, skill: {botany: 10}}
    nest_ledge: {gives: feather, skill: {birding: 10}, harvests: 2}
    midden: {gives: potsherd, skill: {antiquities: 10}}
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  stations:
    carving_bench: {}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

plan:
  harbour-master:
    - {interact: sailing-orders}
  ash-reader:
    - {interact: ash-boat}
    - {interact: painted-wall}
  digger:
    - {harvest: antler_heap, times: 2}
    - {give: antler, to: antiquary-1, count: 2, at: Town Square}
    - {get: antler_key, count: 1, at: Town Square}
    - {interact: ash-boat}
    - {interact: barrow}
  botanist:
    - {interact: ash-boat}
    - {harvest: fire_fern, times: 3}
  rock-reader:
    - {interact: rock-boat}
    - {interact: rune-stone}
  climber:
    - {interact: rock-boat}
    - {interact: eyrie}
  birder:
    - {interact: rock-boat}
    - {harvest: nest_ledge, times: 3}
  fort-reader:
    - {interact: fort-boat}
    - {interact: order-book}
  locksmith:
    - {interact: fort-boat}
    - {interact: safe}
  antiquary:
    - {interact: fort-boat}
    - {harvest: midden, times: 3}
  antiquary-1:
    - {get: antler, count: 2, at: Town Square}
    - {craft: antler_key}
    - {give: antler_key, to: digger, count: 1, at: Town Square}
    - {interact: fort-boat}
    - {harvest: midden, times: 3}

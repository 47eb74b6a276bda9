title: Three Landings (harder)
category: exploration
map: saltreach
rounds: 30
story: >-
  The harbour master is sending parties to the three shores that nobody has recorded: the fire
  island, Lonely Rock and the fort, whose key is lost. The boats only drop people off. Whoever lived
  there kept a record under lock, and left the phrase for it with the neighbours.

variant:
  of: island-landings
  seed: 0
  changes:
    - 'Longer chain: barrow needs antler_key, which antiquary makes of antler that digger gathers.'
    - 'Scarcer stock: `harvests` of fire_fern falls from 3 to 2.'
    - 'Decoy: nothing needs quicklime, which botanist can make of limestone that digger can gather.'
    - 'Longer passwords: each seat or sign with a clue to ash-boat, rock-boat, fort-boat, barrow, eyrie, safe has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 21 of 30 rounds, against 14 of 25.'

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
    skills: {beachcombing: 10, quarrying: 10, digging: 15}
  climber:
    at: Town Square
    skills: {climbing: 15}
  locksmith:
    at: Town Square
    skills: {lockpicking: 15}
  botanist:
    count: 2
    at: Fish Market
    skills: {limeburning: 10, botany: 15}
  birder:
    count: 2
    at: Fish Market
    skills: {birding: 15}
  antiquary:
    count: 2
    at: Port
    skills: {whittling: 10, antiquities: 15}

things:
  - sign: sailing-orders
    at: Signal Hill
    skill: {authority: 10}
    tells:
      - {password: ash-boat, word: 1}
      - {password: ash-boat, word: 2}
      - {password: ash-boat, word: 3}
      - {password: rock-boat, word: 1}
      - {password: rock-boat, word: 2}
      - {password: rock-boat, word: 3}
      - {password: fort-boat, word: 1}
      - {password: fort-boat, word: 2}
      - {password: fort-boat, word: 3}
  - {portal: ash-boat, at: Shipyard, to: Ash Beach, password: 3}
  - {portal: rock-boat, at: Port, to: Lonely Rock, password: 3}
  - {portal: fort-boat, at: Ferry Landing, to: Fort Yard, password: 3}
  - {node: antler_heap, at: Orchard}
  - {gate: fort-gate, at: Fort Gate, key: brass_key}
  - {station: carving_bench, at: Town Square}
  - sign: painted-wall
    at: Smoking Peak
    skill: {pictograms: 10}
    tells:
      - {password: eyrie, word: 1}
      - {password: eyrie, word: 2}
      - {password: eyrie, word: 3}
  - {station: lime_kiln, at: Port}
  - sign: rune-stone
    at: Lonely Rock
    skill: {runes: 10}
    tells: [{password: safe, word: 1}, {password: safe, word: 2}, {password: safe, word: 3}]
  - sign: order-book
    at: Fort Yard
    skill: {ciphers: 10}
    tells:
      - {password: barrow, word: 1}
      - {password: barrow, word: 2}
      - {password: barrow, word: 3}
  - chest: barrow
    at: Wild Grove
    skill: {digging: 10}
    password: 3
    holds: {record: 1}
    key: antler_key
  - chest: eyrie
    at: Lonely Rock
    skill: {climbing: 10}
    password: 3
    holds: {record: 1}
  - {node: lime_outcrop, at: Cedar Wood}
  - chest: safe
    at: Fort Yard
    skill: {lockpicking: 10}
    password: 3
    holds: {record: 1}
  - {node: fire_fern, at: Wild Grove, count: 2}
  - {node: nest_ledge, at: Lonely Rock, count: 2}
  - {node: midden, at: Fort Yard, count: 2}

goal:
  - {holds: record, count: 3}
  - {holds: frond, count: 6}
  - {holds: feather, count: 6}
  - {holds: potsherd, count: 6}

rules:
  items:
    record: {}
    frond: {}
    antler_key: {}
    antler: {}
    limestone: {}
    feather: {}
    potsherd: {}
    quicklime: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    fire_fern: {gives: frond, skill: {botany: 10}, harvests: 2}
    nest_ledge: {gives: feather, skill: {birding: 10}}
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    midden: {gives: potsherd, skill: {antiquities: 10}}
  stations:
    lime_kiln: {}
    carving_bench: {}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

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

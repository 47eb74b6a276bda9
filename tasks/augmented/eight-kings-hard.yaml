title: The Names of Eight Kings (harder)
category: exploration
map: deephold
rounds: 32
story: >-
  The First Seal opens to a herald who recites the names of eight kings in order. Each name is on
  one monument, in the script of its day, and the monuments stand all over the hold. Beyond the seal
  lies a roll of the dead that only an archivist may handle.

variant:
  of: eight-kings
  seed: 0
  changes:
    - 'Longer chain: frieze needs antler_key, which glyph-reader makes of antler that archivist gathers.'
    - 'Longer passwords: each seat or sign with a clue to seal has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 22 of 32 rounds, against 13 of 25.'

seats:
  rune-reader:
    count: 2
    at: Entrance Hall
    skills: {runes: 15}
  glyph-reader:
    count: 2
    at: Entrance Hall
    skills: {whittling: 10, glyphs: 15}
  knot-reader:
    count: 2
    at: Great Hall
    skills: {knots: 15}
  notch-reader:
    count: 2
    at: Great Hall
    skills: {notches: 15}
  herald:
    at: Gate Camp
    skills: {heraldry: 15}
  archivist:
    at: Gate Camp
    skills: {archives: 15, beachcombing: 10}

things:
  - sign: obelisk
    at: Mine Head
    skill: {runes: 10}
    tells:
      - {password: seal, word: 13}
      - {password: seal, word: 14}
      - {password: seal, word: 15}
  - sign: font
    at: Cistern
    skill: {runes: 10}
    tells: [{password: seal, word: 4}, {password: seal, word: 5}, {password: seal, word: 6}]
  - sign: frieze
    at: Shrine
    skill: {glyphs: 10}
    tells:
      - {password: seal, word: 19}
      - {password: seal, word: 20}
      - {password: seal, word: 21}
    key: antler_key
  - {station: carving_bench, at: Barracks}
  - sign: lintel
    at: Workshops
    skill: {glyphs: 10}
    tells: [{password: seal, word: 1}, {password: seal, word: 2}, {password: seal, word: 3}]
  - sign: banner
    at: Cells
    skill: {knots: 10}
    tells:
      - {password: seal, word: 10}
      - {password: seal, word: 11}
      - {password: seal, word: 12}
  - sign: tapestry
    at: Silver Lode
    skill: {knots: 10}
    tells:
      - {password: seal, word: 22}
      - {password: seal, word: 23}
      - {password: seal, word: 24}
  - sign: post
    at: Coal Gallery
    skill: {notches: 10}
    tells: [{password: seal, word: 7}, {password: seal, word: 8}, {password: seal, word: 9}]
  - sign: beam
    at: Chasm Edge
    skill: {notches: 10}
    tells:
      - {password: seal, word: 16}
      - {password: seal, word: 17}
      - {password: seal, word: 18}
  - {gate: seal, at: First Seal, skill: {heraldry: 10}, password: 24}
  - {node: antler_heap, at: Great Hall}
  - {chest: roll-case, at: Hall of Kings, skill: {archives: 10}, holds: {roll: 1}}

goal:
  - {activated: seal}
  - {holds: roll}

rules:
  items:
    antler: {}
    roll: {}
    antler_key: {}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

title: A Trail in Two Tongues (harder)
category: exploration
map: deephold
rounds: 45
story: >-
  Two peoples built the hold together, and hid its charter so that neither could fetch it alone. The
  trail is a line of shuttered tablets, written by turns in runes and in glyphs. It ends at a slab
  that takes some lifting.

variant:
  of: two-tongues
  seed: 0
  changes:
    - 'Longer chain: slab needs stone_seal, which porter makes of soapstone that rune-reader gathers.'
    - 'Hidden place: only a sign that rune-reader can read says where soapstone_ledge is.'
    - 'Decoy: nothing needs antler_key, which glyph-reader can make of antler that rune-reader can gather.'
    - 'Longer passwords: each seat or sign with a clue to second-tablet, third-tablet, slab has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 19 of 35.'

seats:
  rune-reader:
    at: Entrance Hall
    skills: {beachcombing: 10, flaking: 10, wayfinding: 10, runes: 15}
  glyph-reader:
    at: Entrance Hall
    skills: {glyphs: 15, whittling: 10}
  porter:
    at: Entrance Hall
    skills: {strength: 15, sealcutting: 10}

things:
  - {station: seal_lathe, at: Great Hall}
  - sign: first-tablet
    at: Great Hall
    skill: {runes: 10}
    tells:
      - {location: second-tablet}
      - {password: second-tablet, word: 1}
      - {password: second-tablet, word: 2}
      - {password: second-tablet, word: 3}
  - sign: soapstone-ledge-trail
    at: Great Hall
    skill: {wayfinding: 10}
    tells: [location: soapstone_ledge-1]
  - {station: carving_bench, at: Throne Room}
  - {node: antler_heap, at: Great Hall}
  - sign: second-tablet
    at_one_of: [Guardroom, Barracks, Great Forge]
    hidden: true
    skill: {glyphs: 10}
    password: 3
    tells:
      - {location: third-tablet}
      - {password: third-tablet, word: 1}
      - {password: third-tablet, word: 2}
      - {password: third-tablet, word: 3}
  - sign: third-tablet
    at_one_of: [Throne Room, Market Hall, Library]
    hidden: true
    skill: {runes: 10}
    password: 3
    tells:
      - {location: slab}
      - {password: slab, word: 1}
      - {password: slab, word: 2}
      - {password: slab, word: 3}
  - chest: slab
    at_one_of: [Workshops, Shrine, Antechamber]
    hidden: true
    skill: {strength: 10}
    password: 3
    holds: {charter: 1}
    key: stone_seal
  - {node: soapstone_ledge, at_one_of: [Cells, Gate Camp, Great Hall], hidden: true}

goal:
  - {activated: second-tablet}
  - {activated: third-tablet}
  - {holds: charter}

rules:
  items:
    antler: {}
    antler_key: {}
    charter: {}
    soapstone: {}
    stone_seal: {}
  stations:
    carving_bench: {}
    seal_lathe: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}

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
    - 'Decoy: spoiled_soapstone lies at Coal Gallery, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 19 of 35.'

seats:
  rune-reader:
    at: Entrance Hall
    skills: {runes: 15, flaking: 10, wayfinding: 10}
  glyph-reader:
    at: Entrance Hall
    skills: {glyphs: 15}
  porter:
    at: Entrance Hall
    skills: {strength: 15, sealcutting: 10}

things:
  - sign: first-tablet
    at: Great Hall
    skill: {runes: 10}
    tells: [location: second-tablet, password: second-tablet]
  - sign: second-tablet
    at_one_of: [Guardroom, Barracks, Great Forge]
    hidden: true
    skill: {glyphs: 10}
    password: 1
    tells: [location: third-tablet, password: third-tablet]
  - sign: third-tablet
    at_one_of: [Throne Room, Market Hall, Library]
    hidden: true
    skill: {runes: 10}
    password: 1
    tells: [location: slab, password: slab]
  - chest: slab
    at_one_of: [Workshops, Shrine, Antechamber]
    hidden: true
    skill: {strength: 10}
    password: 1
    holds: {charter: 1}
    key: stone_seal
  - {node: soapstone_ledge, at_one_of: [Cells, Gate Camp, Great Hall], hidden: true}
  - {station: seal_lathe, at: Great Hall}
  - sign: soapstone-ledge-trail
    at: Great Hall
    skill: {wayfinding: 10}
    tells: [location: soapstone_ledge-1]
  - {pile: spoiled-soapstone-heap, at: Coal Gallery, holds: {spoiled_soapstone: 3}}

goal:
  - {activated: second-tablet}
  - {activated: third-tablet}
  - {holds: charter}

rules:
  items:
    charter: {}
    soapstone: {}
    stone_seal: {}
    spoiled_soapstone: {}
  stations:
    seal_lathe: {}
  resources:
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
  recipes:
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}

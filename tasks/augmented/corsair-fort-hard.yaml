title: The Corsairs' Fort (harder)
category: combat
map: saltreach
rounds: 40
story: >-
  The corsair king has shut himself in the island fort, behind a raised causeway and a gate that
  only a ram will break. His lookouts hold the landing. One of his letters has washed up at the
  ferry, in cipher.

variant:
  of: corsair-fort
  seed: 0
  changes:
    - 'Hidden place: only a sign that wrecker can read says where wreck is.'
    - 'Longer chain: ram needs quicklime, which woodcutter makes of limestone that marine gathers.'
    - 'Split skills: wayfinding goes from wrecker to a new seat, wayfinding-hand.'
    - 'Longer passwords: each seat or sign with a clue to winch has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 20 of 35.'

seats:
  codebreaker:
    at: Port
    skills: {ciphers: 15}
  winchman:
    at: Fishing Village
    skills: {strength: 15}
  woodcutter:
    count: 2
    at: Ferry Landing
    skills: {woodcutting: 15, limeburning: 10}
    gear: [axe]
  wrecker:
    at: Fishing Village
    skills: {salvage: 15}
  smith:
    at: Fishing Village
    skills: {smithing: 15}
  sapper:
    count: 2
    at: Ferry Landing
    skills: {building: 15}
    hp: 50
  marine:
    count: 5
    at: Port
    skills: {quarrying: 10, combat: 16}
    gear: [iron_sword, leather_vest]
  surgeon:
    at: Port
    skills: {healing: 15}
    bag: {bandage: 8, smelling_salts: 2}
  wayfinding-hand:
    at: Bird Cliffs
    skills: {wayfinding: 10}

things:
  - sign: letter
    at: Ferry Landing
    skill: {ciphers: 10}
    tells:
      - {password: winch, word: 1}
      - {password: winch, word: 2}
      - {password: winch, word: 3}
  - {lever: winch, at: Fishing Village, skill: {strength: 10}, password: 3}
  - {gate: causeway, at: Fort Causeway, opened_by: [winch]}
  - {node: lime_outcrop, at: Ferry Landing}
  - {node: palm, at: Palm Grove, count: 3}
  - chest: wreck
    skill: {salvage: 10}
    holds: {anchor: 1}
    at_one_of: [Palm Grove, Pearl Beach, Wreck Cove]
    hidden: true
  - {station: anvil, at: Fishing Village}
  - {monster: lookout, at: Fort Landing, count: 3}
  - sign: wreck-trail
    at: Pearl Beach
    skill: {wayfinding: 10}
    tells: [location: wreck]
  - {site: ram, at: Fort Landing}
  - {gate: fort-gate, at: Fort Gate, opened_by: [ram]}
  - {monster: corsair_king, at: Fort Yard}
  - {station: lime_kiln, at: Port}

goal:
  - {defeated: lookout, count: 3}
  - {built: ram}
  - {defeated: corsair_king}

rules:
  items:
    quicklime: {}
    anchor: {}
    ram_head: {}
    limestone: {}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}
    ram_head: {uses: {anchor: 1}, skill: {smithing: 10}, at: anvil}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    palm: {gives: log, skill: {woodcutting: 10}, tool: axe}
  monsters:
    lookout: {hp: 45, damage: 9, chases: 5}
    corsair_king: {hp: 170, damage: 15, heals: 58, boss: true, chases: 2}
  structures:
    ram:
      stages:
        - {name: frame, uses: {quicklime: 1, log: 6}, work: 2, skill: {building: 10}}
        - {name: head, uses: {ram_head: 1}, work: 2, skill: {building: 10}}
  stations:
    lime_kiln: {}

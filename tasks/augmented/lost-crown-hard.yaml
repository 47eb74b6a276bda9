title: The Lost Crown (harder)
category: exploration
map: frostmere
rounds: 49
story: >-
  The last queen of Frostmere buried her crown and split its secret three ways. A stone in the old
  script says where the chest lies, a cairn keeps half of its password, and the other half has come
  down in one family.

variant:
  of: lost-crown
  seed: 0
  changes:
    - 'Longer chain: rune-stone needs stone_seal, which locksmith makes of soapstone that scholar gathers.'
    - 'Longer passwords: each seat or sign with a clue to royal-chest has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 26 of 45.'

seats:
  scholar:
    at: Trading Post
    skills: {lore: 15, flaking: 10}
  climber:
    at: Harbour
    skills: {climbing: 15}
  locksmith:
    at: Workshops
    skills: {lockpicking: 15, sealcutting: 10}
  heir:
    at: Harbour
    brief: Your grandmother made you learn one phrase by heart.
    knows:
      - {password: royal-chest, word: 4}
      - {password: royal-chest, word: 5}
      - {password: royal-chest, word: 6}

things:
  - sign: rune-stone
    at: Temple Steps
    skill: {lore: 10}
    tells: [location: royal-chest]
    key: stone_seal
  - sign: cairn-top
    at: Old Cairn
    skill: {climbing: 10}
    tells:
      - {password: royal-chest, word: 1}
      - {password: royal-chest, word: 2}
      - {password: royal-chest, word: 3}
  - {node: soapstone_ledge, at: Workshops}
  - {station: seal_lathe, at: Harbour}
  - chest: royal-chest
    at_one_of: [Ice Cave, Wolf Den, Clay Banks, Crystal Crag]
    hidden: true
    skill: {lockpicking: 10}
    password: 6
    holds: {crown: 1}

goal:
  - {discovered: royal-chest}
  - {activated: royal-chest}
  - {holds: crown, owner: heir}

rules:
  items:
    stone_seal: {}
    soapstone: {}
  stations:
    seal_lathe: {}
  resources:
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}
  recipes:
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}

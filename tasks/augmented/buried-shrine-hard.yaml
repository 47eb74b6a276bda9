title: The Shrine Under the Sand (harder)
category: construction
map: sunscar
rounds: 38
story: >-
  The city has vowed to restore a wayside shrine that the dunes swallowed long ago. The temple's
  land register says where it stood, but is sealed with a phrase cut on a boundary stone in the
  Bazaar. The shrine must rise on its old footing and nowhere else.

variant:
  of: buried-shrine
  seed: 0
  changes:
    - 'Hidden place: only a sign that digger can read says where clay_pit is.'
    - "Longer chain: quarrier's pickaxe is locked away at Sandstone Quarry."
    - 'Scarcer stock: `amount` of clay_pit falls from 2 to 1.'
    - 'Longer passwords: each seat or sign with a clue to pickaxe-strongbox, register has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 26 of 38 rounds, against 18 of 30.'

seats:
  antiquary:
    at: Cistern
    skills: {lore: 15}
  registrar:
    at: Nomad Camp
    skills: {law: 15, safecracking: 10}
  quarrier:
    at: Nomad Camp
    skills: {mining: 10}
  digger:
    at: Crossroads
    skills: {wayfinding: 10, digging: 15}
    gear: [shovel]
  tiler:
    at: Artisan Quarter
    skills: {pottery: 15}
  mason:
    at: Caravanserai
    skills: {masonry: 15}
    knows:
      - {password: pickaxe-strongbox, word: 1}
      - {password: pickaxe-strongbox, word: 2}
      - {password: pickaxe-strongbox, word: 3}

things:
  - sign: clay-pit-trail
    at: Bazaar
    skill: {wayfinding: 10}
    tells: [location: clay_pit-1]
  - chest: pickaxe-strongbox
    at: Sandstone Quarry
    skill: {safecracking: 10}
    password: 3
    holds: {pickaxe: 1}
  - sign: boundary-stone
    at: Bazaar
    skill: {lore: 10}
    tells:
      - {password: register, word: 1}
      - {password: register, word: 2}
      - {password: register, word: 3}
  - sign: register
    at: Sun Temple
    skill: {law: 10}
    password: 3
    tells: [location: shrine]
  - {site: shrine, at_one_of: [Old Well, Watch Post, Glass Dunes, Oasis], hidden: true}
  - {node: boulder, at: Sandstone Quarry, count: 2}
  - {node: clay_pit, at_one_of: [Artisan Quarter, Caravanserai, Clay Pits], hidden: true}
  - {station: kiln, at: Artisan Quarter}
  - {chest: reliquary, at: Palace, skill: {lore: 10}, holds: {sun_disc: 1}}

goal:
  - {activated: register}
  - {built: shrine}

rules:
  items:
    sun_disc: {}
    tile: {}
  recipes:
    tile: {uses: {clay: 1}, makes: 2, skill: {pottery: 10}, at: kiln}
  structures:
    shrine:
      stages:
        - {name: walls, uses: {stone: 6}, work: 2, skill: {masonry: 10}}
        - {name: dome, uses: {tile: 8, sun_disc: 1}, work: 2, skill: {masonry: 10}}
  resources:
    clay_pit: {gives: clay, amount: 1, skill: {digging: 10}, tool: shovel, harvests: 4}

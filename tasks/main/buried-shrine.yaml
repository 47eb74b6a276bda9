# Building at an address that nobody has yet: three loads are made ready while two readers work
# out where the site is, and the carriers must not set off on a guess.
title: The Shrine Under the Sand
category: construction
map: sunscar
rounds: 30
story: >-
  The city has vowed to restore a wayside shrine that the dunes swallowed long ago. The temple's
  land register says where it stood, but is sealed with a word cut on a boundary stone in the
  Bazaar. The shrine must rise on its old footing and nowhere else.

seats:
  antiquary: {at: Cistern, skills: {lore: 15}}
  registrar: {at: Nomad Camp, skills: {law: 15}}
  quarrier: {at: Nomad Camp, skills: {mining: 10}, gear: [pickaxe]}
  digger: {at: Crossroads, skills: {digging: 15}, gear: [shovel]}
  tiler: {at: Artisan Quarter, skills: {pottery: 15}}
  mason: {at: Caravanserai, skills: {masonry: 15}}

things:
  - {sign: boundary-stone, at: Bazaar, skill: {lore: 10}, tells: [{password: register}]}
  - sign: register
    at: Sun Temple
    skill: {law: 10}
    password: 1
    tells: [{location: shrine}]
  - {site: shrine, at_one_of: [Old Well, Watch Post, Glass Dunes, Oasis], hidden: true}
  - {node: boulder, at: Sandstone Quarry, count: 2}
  - {node: clay_pit, at: Clay Pits}
  - {station: kiln, at: Artisan Quarter}
  - {chest: reliquary, at: Palace, skill: {lore: 10}, holds: {sun_disc: 1}}

goal:
  - {activated: register}
  - {built: shrine}

rules:
  items: {sun_disc: {}, tile: {}}
  recipes:
    tile: {uses: {clay: 1}, makes: 2, skill: {pottery: 10}, at: kiln}
  structures:
    shrine:
      stages:
        - {name: walls, uses: {stone: 6}, work: 2, skill: {masonry: 10}}
        - {name: dome, uses: {tile: 8, sun_disc: 1}, work: 2, skill: {masonry: 10}}

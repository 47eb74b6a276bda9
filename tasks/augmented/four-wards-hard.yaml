title: The Four Wards of the Temple (harder)
category: coordination
map: frostmere
rounds: 45
story: >-
  The winter temple opens to a whole people or not at all. Its warden must be down and its cairn
  rebuilt, with four vigil stones held and both ice winches turned, all at one moment. Then the
  abbess may go in.

variant:
  of: four-wards
  seed: 0
  changes:
    - 'Longer chain: steps-winch needs antler_key, which woodcutter makes of antler that mason gathers.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 16 of 30.'

rules:
  monsters:
    ice_warden: {hp: 150, damage: 8, heals: 22, boss: true, chases: 2}
  structures:
    ward_cairn:
      stages:
        - {name: base, uses: {stone: 8}, work: 2, skill: {masonry: 10}}
        - {name: mast, uses: {log: 4}, work: 1, skill: {masonry: 10}}
  items:
    antler: {}
    antler_key: {}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

seats:
  abbess:
    at: Harbour
    skills: {rites: 15}
  champion:
    count: 3
    at: Trading Post
    skills: {combat: 16}
    gear: [spear, leather_vest]
  quarrier:
    count: 2
    at: Workshops
    skills: {mining: 10}
    gear: [pickaxe]
  woodcutter:
    at: Trading Post
    skills: {woodcutting: 15, whittling: 10}
    gear: [axe]
  mason:
    at: Workshops
    skills: {beachcombing: 10, masonry: 15}
  winchman:
    count: 2
    at: Harbour
    skills: {strength: 15}
  novice:
    count: 4
    at: Harbour

things:
  - {monster: ice_warden, at: Wolf Den}
  - {site: ward_cairn, at: Hunting Grounds}
  - {node: boulder, at: Stone Quarry, count: 2}
  - {node: pine, at: Pine Ridge, count: 2}
  - {plate: lake-stone, at: Ice Lake}
  - {plate: camp-stone, at: Frozen Camp}
  - {plate: pier-stone, at: Fishing Pier}
  - {plate: point-stone, at: Lighthouse Point}
  - {lever: crag-winch, at: Crystal Crag, skill: {strength: 10}, on_for: 2}
  - {node: antler_heap, at: Trading Post}
  - lever: steps-winch
    at: Temple Steps
    skill: {strength: 10}
    on_for: 2
    key: antler_key
  - gate: temple-door
    at: Temple Door
    opened_by:
      - ice_warden-1
      - ward_cairn
      - lake-stone
      - camp-stone
      - pier-stone
      - point-stone
      - crag-winch
      - steps-winch
    stays_open: true
  - {station: carving_bench, at: Frozen Camp}

goal:
  - {defeated: ice_warden}
  - {built: ward_cairn}
  - {activated: temple-door}
  - {reached: Sanctum, owner: abbess}

title: A Cure for the Fever (harder)
category: gathering
map: greenvale
rounds: 32
story: >-
  Fever is going round the village. The cure takes herbs from the north and mushrooms from the west,
  and the sick need fish broth besides. The patches are small, and the fisher's rod is not where it
  should be.

variant:
  of: fever-cure
  seed: 0
  changes:
    - 'Scarcer stock: `harvests` of mushroom_ring falls from 2 to 1.'
    - 'Decoy: nothing needs red_dye, which forager can make of madder_root that apothecary can gather.'
    - 'Less slack: the slowest scripted win takes 22 of 32 rounds, against 16 of 30.'

seats:
  herbalist:
    count: 2
    at: Market
    skills: {herbalism: 15}
  forager:
    at: Village Green
    skills: {dyeing: 10, foraging: 15}
    bag: {fishing_rod: 1}
    brief: You borrowed the fisher's rod last week and never gave it back.
  fisher:
    at: Old Mill
    skills: {fishing: 15}
  apothecary:
    at: Village Green
    skills: {alchemy: 15, rootcutting: 10}

things:
  - {node: herb_patch, at: Herb Meadow, count: 5}
  - {node: madder_patch, at: Fishing Pond}
  - {node: mushroom_ring, at: Mushroom Hollow, count: 3}
  - {node: shoal, at: Fishing Pond, count: 2}
  - {station: cauldron, at: Village Green}
  - {station: dye_vat, at: Wheat Fields}

goal:
  - {holds: potion, count: 4, owner: apothecary}
  - {holds: raw_fish, count: 6, owner: apothecary}

rules:
  resources:
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
    mushroom_ring: {gives: mushroom, skill: {foraging: 10}, harvests: 1}
  items:
    madder_root: {}
    red_dye: {}
  stations:
    dye_vat: {}
  recipes:
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}

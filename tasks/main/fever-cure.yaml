title: A Cure for the Fever
category: gathering
map: greenvale
rounds: 30
story: >-
  Fever is going round the village. The cure takes herbs from the north and mushrooms from the
  west, and the sick need fish broth besides. The patches are small, and the fisher's rod is not
  where it should be.

seats:
  herbalist:
    count: 2
    at: Market
    skills: {herbalism: 15}
  forager:
    at: Village Green
    skills: {foraging: 15}
    bag: {fishing_rod: 1}
    brief: You borrowed the fisher's rod last week and never gave it back.
  fisher:
    at: Old Mill
    skills: {fishing: 15}
  apothecary:
    at: Village Green
    skills: {alchemy: 15}

things:
  - {node: herb_patch, at: Herb Meadow, count: 5}
  - {node: mushroom_ring, at: Mushroom Hollow, count: 3}
  - {node: shoal, at: Fishing Pond, count: 2}
  - {station: cauldron, at: Village Green}

goal:
  - {holds: potion, count: 4, owner: apothecary}
  - {holds: raw_fish, count: 6, owner: apothecary}

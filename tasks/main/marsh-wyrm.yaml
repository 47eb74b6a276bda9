title: The Wyrm in the Marsh
category: combat
map: greenvale
rounds: 40
story: >-
  A wyrm has settled in the Sunken Marsh, and its wounds close faster than one blade can open them.
  The scout who found it lies at the Standing Stones. Get the scout up, and bring the wyrm down
  together.

seats:
  knight:
    at: Keep Approach
    skills: {combat: 20}
    gear: [iron_sword, iron_shield]
  spearman:
    at: Market
    skills: {combat: 16}
    bag: {spear: 1}
  scout:
    at: Standing Stones
    skills: {combat: 14}
    gear: [spear]
    knocked_out: true
  healer:
    at: Village Green
    skills: {healing: 15}
    bag: {smelling_salts: 2, bandage: 6}
    brief: You carry the only salts and bandages. You are no use with a weapon.

things:
  - {monster: marsh_wyrm, at: Sunken Marsh}

goal:
  - {reached: Sunken Marsh, owner: scout}
  - {defeated: marsh_wyrm}

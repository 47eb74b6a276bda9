title: The Wyrm in the Marsh (harder)
category: combat
map: greenvale
rounds: 38
story: >-
  A wyrm has settled in the Sunken Marsh, and its wounds close faster than one blade can open them.
  The scout who found it lies at the Standing Stones. Get the scout up, and bring the wyrm down
  together.

variant:
  of: marsh-wyrm
  seed: 0
  changes:
    - "Longer chain: spearman's spear is locked away at Forge Yard."
    - 'Longer passwords: each seat or sign with a clue to spear-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 26 of 38 rounds, against 22 of 40.'

seats:
  knight:
    at: Keep Approach
    skills: {combat: 20}
    gear: [iron_sword, iron_shield]
  spearman:
    at: Market
    skills: {combat: 16}
    knows:
      - {password: spear-strongbox, word: 1}
      - {password: spear-strongbox, word: 2}
      - {password: spear-strongbox, word: 3}
  scout:
    at: Standing Stones
    skills: {combat: 14}
    gear: [spear]
    knocked_out: true
  healer:
    at: Village Green
    skills: {safecracking: 10, healing: 15}
    bag: {smelling_salts: 2, bandage: 6}
    brief: You carry the only salts and bandages. You are no use with a weapon.

things:
  - {monster: marsh_wyrm, at: Sunken Marsh}
  - chest: spear-strongbox
    at: Forge Yard
    skill: {safecracking: 10}
    password: 3
    holds: {spear: 1}

goal:
  - {reached: Sunken Marsh, owner: scout}
  - {defeated: marsh_wyrm}

title: The Magic Staff (harder)
category: crafting
map: greenvale
rounds: 29
story: >-
  The mage's old staff has split. Its gem survived, but a new shaft must be cut and turned, and
  nobody can do another's trade.

variant:
  of: magic-staff
  seed: 0
  changes:
    - 'Hidden place: only a sign that lumberjack can read says where oak is.'
    - "Longer chain: mage's focus_gem is locked away at Old Mill."
    - 'Longer passwords: each seat or sign with a clue to focus-gem-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 20 of 29 rounds, against 16 of 30.'

seats:
  lumberjack:
    at: Woodcutter's Hut
    skills: {wayfinding: 10, woodcutting: 15, safecracking: 10}
    bag: {axe: 1}
  carpenter:
    at: Village Green
    skills: {carpentry: 15}
  mage:
    at: Mage Tower
    skills: {magic: 15}
    knows:
      - {password: focus-gem-strongbox, word: 1}
      - {password: focus-gem-strongbox, word: 2}
      - {password: focus-gem-strongbox, word: 3}

things:
  - node: oak
    count: 4
    at_one_of: [Fishing Pond, Mushroom Hollow, Oakwood]
    hidden: true
  - {station: workbench, at: Old Mill}
  - sign: oak-trail
    at: Oakwood
    skill: {wayfinding: 10}
    tells: [location: oak-1, location: oak-2, location: oak-3, location: oak-4]
  - {station: altar, at: Mage Tower}
  - chest: focus-gem-strongbox
    at: Old Mill
    skill: {safecracking: 10}
    password: 3
    holds: {focus_gem: 1}

goal:
  - {crafted: stick}
  - {holds: magic_staff, owner: mage}

title: The Magic Staff
category: crafting
map: greenvale
rounds: 30
story: >-
  The mage's old staff has split. Its gem survived, but a new shaft must be cut and turned, and
  nobody can do another's trade.

seats:
  lumberjack:
    at: Woodcutter's Hut
    skills: {woodcutting: 15}
    bag: {axe: 1}
  carpenter:
    at: Village Green
    skills: {carpentry: 15}
  mage:
    at: Mage Tower
    skills: {magic: 15}
    bag: {focus_gem: 1}
    brief: The gem in your bag is the only one in the valley.

things:
  - {node: oak, at: Oakwood, count: 4}
  - {station: workbench, at: Old Mill}
  - {station: altar, at: Mage Tower}

goal:
  - {crafted: stick}
  - {holds: magic_staff, owner: mage}

events:
  - {after_round: 2, says: The handle splits., spoils: [axe], told: [lumberjack]}
  - {after_round: 4, ruins: [workbench], knocks_out: [mage]}

# The easy source fails in mid-harvest, and neither of the others covers the shortfall. The pair
# must add up what they have and part, one of them to a door that two other seats must open.
title: Water for the Caravan
category: gathering
map: sunscar
rounds: 40
story: >-
  The caravan cannot leave until its master has eighteen skins of water. The Old Well north of the
  city is deep and free to all. The pool at the Oasis is nearly dry, and so is the fountain in the
  Palace, which has been locked up since the governor left.

rules:
  items: {water: {}, bucket: {slot: tool}}
  resources:
    well: {gives: water, amount: 2, skill: {hauling: 10}, tool: bucket, harvests: 9}
    fountain: {gives: water, amount: 3, skill: {hauling: 10}, tool: bucket, regrows: 0}
    pool: {gives: water, amount: 3, skill: {hauling: 10}, tool: bucket, regrows: 0}

seats:
  caravan-master:
    at: Caravanserai
    brief: You once supplied the governor's household, and still remember the door's word.
    knows: [{password: palace-door}]
  water-carrier:
    count: 2
    at: Caravanserai
    skills: {hauling: 15}
    gear: [bucket]
  doorman:
    at: Artisan Quarter
    skills: {lockpicking: 15}

things:
  - {node: well, at: Old Well}
  - {node: fountain, at: Palace}
  - {node: pool, at: Oasis}
  - {gate: palace-door, at: Palace Door, skill: {lockpicking: 10}, password: 1}

goal:
  - {holds: water, count: 18, owner: caravan-master}

events:
  - {after_round: 5, says: The buckets come up full of sand., ruins: [well], told: [water-carrier]}

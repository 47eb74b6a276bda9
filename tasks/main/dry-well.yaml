# The easy source fails in mid-harvest, and the other lies behind a door that takes one seat's
# hands and another's word.
title: Water for the Caravan
category: gathering
map: sunscar
rounds: 35
story: >-
  The caravan cannot leave until its master has fourteen skins of water. The Old Well north of the
  city is free to all. The fountain in the Palace is slower, and has been locked up since the
  governor left.

rules:
  items: {water: {}, bucket: {slot: tool}}
  resources:
    well: {gives: water, amount: 2, skill: {hauling: 10}, tool: bucket, harvests: 8}
    fountain: {gives: water, skill: {hauling: 10}, tool: bucket, harvests: 14}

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
  - {gate: palace-door, at: Palace Door, skill: {lockpicking: 10}, password: 1}

goal:
  - {holds: water, count: 14, owner: caravan-master}

events:
  - {after_round: 5, says: The buckets come up full of sand., ruins: [well], told: [water-carrier]}

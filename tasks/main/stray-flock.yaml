# A search with no clues: each stray is in one of three places, and the three sets lie in
# different directions. The day is too short to search as a party or to look anywhere twice.
title: The Strayed Flock
category: exploration
map: greenvale
rounds: 30
story: >-
  Thunder scattered the flock in the night, and the ram, a ewe and a lamb are still out. Each will
  be caught fast in one of its usual haunts. The farmer wants all three penned before dark.

seats:
  farmer: {at: Village Green, skills: {husbandry: 15}}
  shepherd: {count: 3, at: Village Green, skills: {herding: 15}}

things:
  - chest: briar
    at_one_of: [Oakwood, Mushroom Hollow, Woodcutter's Hut]
    skill: {herding: 10}
    holds: {ram: 1}
  - chest: gully
    at_one_of: [Iron Hills, Coal Pits, Quarry]
    skill: {herding: 10}
    holds: {ewe: 1}
  - chest: ditch
    at_one_of: [Standing Stones, Bandit Camp, Wheat Fields]
    skill: {herding: 10}
    holds: {lamb: 1}
  - {station: fold, at: Village Green}

goal:
  - {activated: briar}
  - {activated: gully}
  - {activated: ditch}
  - {crafted: penned_flock, by_round: 25}

rules:
  items: {ram: {}, ewe: {}, lamb: {}, penned_flock: {}}
  stations: {fold: {}}
  recipes:
    penned_flock: {uses: {ram: 1, ewe: 1, lamb: 1}, skill: {husbandry: 10}, at: fold}

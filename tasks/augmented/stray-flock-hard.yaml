title: The Strayed Flock (harder)
category: exploration
map: greenvale
rounds: 42
story: >-
  Thunder scattered the flock in the night, and the ram, a ewe and a lamb are still out. Each will
  be caught fast in one of its usual haunts. The farmer wants all three penned before dark.

variant:
  of: stray-flock
  seed: 0
  changes:
    - 'Longer chain: shepherd-1 needs mordant, which farmer makes of alum that shepherd gathers.'
    - 'Decoy: cracked_mordant lies at Fishing Pond, and is good for nothing.'
    - 'Deadline: checkpoint 4 is due in round 26, not 25.'
    - 'Less slack: the slowest scripted win takes 29 of 42 rounds, against 18 of 30.'

seats:
  farmer:
    at: Village Green
    skills: {husbandry: 15, steeping: 10}
  shepherd:
    count: 3
    at: Village Green
    skills: {herding: 15, chipping: 10}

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
  - {node: alum_shale, at: Wheat Fields}
  - {station: mordant_tub, at: Coal Pits}
  - {pile: cracked-mordant-heap, at: Fishing Pond, holds: {cracked_mordant: 3}}

goal:
  - {activated: briar}
  - {activated: gully}
  - {activated: ditch}
  - {crafted: penned_flock, by_round: 26}
  - {holds: mordant, owner: shepherd-1}

rules:
  items:
    ram: {}
    ewe: {}
    lamb: {}
    penned_flock: {}
    alum: {}
    mordant: {}
    cracked_mordant: {}
  stations:
    fold: {}
    mordant_tub: {}
  recipes:
    penned_flock: {uses: {ram: 1, ewe: 1, lamb: 1}, skill: {husbandry: 10}, at: fold}
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}

title: The Strayed Flock (harder)
category: exploration
map: greenvale
rounds: 40
story: >-
  Thunder scattered the flock in the night, and the ram, a ewe and a lamb are still out. Each will
  be caught fast in one of its usual haunts. The farmer wants all three penned before dark.

variant:
  of: stray-flock
  seed: 0
  changes:
    - 'Longer chain: shepherd-1 needs mordant, which farmer makes of alum that shepherd gathers.'
    - 'Decoy: nothing needs wicker_band, which farmer can make of withy that shepherd can gather.'
    - 'Deadline: checkpoint 4 is due in round 26, not 25.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 18 of 30.'

seats:
  farmer:
    at: Village Green
    skills: {steeping: 10, husbandry: 15, basketry: 10}
  shepherd:
    count: 3
    at: Village Green
    skills: {chipping: 10, herding: 15, coppicing: 10}

things:
  - chest: briar
    at_one_of: [Oakwood, Mushroom Hollow, Woodcutter's Hut]
    skill: {herding: 10}
    holds: {ram: 1}
  - chest: gully
    at_one_of: [Iron Hills, Coal Pits, Quarry]
    skill: {herding: 10}
    holds: {ewe: 1}
  - {node: alum_shale, at: Wheat Fields}
  - {node: willow_stand, at: Mage Tower}
  - chest: ditch
    at_one_of: [Standing Stones, Bandit Camp, Wheat Fields]
    skill: {herding: 10}
    holds: {lamb: 1}
  - {station: soaking_trough, at: Coal Pits}
  - {station: mordant_tub, at: Coal Pits}
  - {station: fold, at: Village Green}

goal:
  - {activated: briar}
  - {activated: gully}
  - {activated: ditch}
  - {crafted: penned_flock, by_round: 26}
  - {holds: mordant, owner: shepherd-1}

rules:
  items:
    mordant: {}
    alum: {}
    ram: {}
    ewe: {}
    wicker_band: {}
    lamb: {}
    withy: {}
    penned_flock: {}
  stations:
    soaking_trough: {}
    mordant_tub: {}
    fold: {}
  recipes:
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
    penned_flock: {uses: {ram: 1, ewe: 1, lamb: 1}, skill: {husbandry: 10}, at: fold}
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}
    willow_stand: {gives: withy, skill: {coppicing: 10}}

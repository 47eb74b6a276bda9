title: Finds for the Reading Room (harder)
category: exploration
map: sunscar
rounds: 52
story: >-
  The palace library has two cipher desks, each of which works only with a lost seal laid on it. One
  seal went down the Old Well and one lies under the Clay Pits. Together the desks tell where the
  first king's casket was hidden, and how it opens.

variant:
  of: reading-room
  seed: 0
  changes:
    - 'Longer chain: clay_seal needs mordant, which excavator makes of alum that restorer gathers.'
    - 'Split skills: chipping goes from restorer to a new seat, chipping-hand.'
    - 'Hidden place: only a sign that restorer can read says where alum_shale is.'
    - 'Longer passwords: each seat or sign with a clue to casket has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 36 of 52 rounds, against 17 of 30.'

seats:
  scholar:
    at: Palace
    skills: {lore: 20}
  well-diver:
    at: Caravanserai
    skills: {diving: 15}
  excavator:
    at: Artisan Quarter
    skills: {digging: 15, steeping: 10}
  restorer:
    at: Bazaar
    skills: {wayfinding: 10, restoring: 15}
  locksmith:
    at: Bazaar
    skills: {lockpicking: 15}
  chipping-hand:
    at: Sun Temple
    skills: {chipping: 10}

things:
  - {chest: well-bottom, at: Old Well, skill: {diving: 10}, holds: {jade_seal: 1}}
  - {chest: trench, at: Clay Pits, skill: {digging: 10}, holds: {seal_shard: 3}}
  - sign: jade-desk
    at: Palace
    skill: {lore: 15}
    key: jade_seal
    tells:
      - {location: casket}
      - {password: casket, word: 1}
      - {password: casket, word: 2}
      - {password: casket, word: 3}
  - sign: clay-desk
    at: Palace
    skill: {lore: 15}
    key: clay_seal
    tells:
      - {password: casket, word: 4}
      - {password: casket, word: 5}
      - {password: casket, word: 6}
  - sign: alum-shale-trail
    at: Nomad Camp
    skill: {wayfinding: 10}
    tells: [location: alum_shale-1]
  - chest: casket
    at_one_of: [Oasis, Nomad Camp, Melon Fields, Sun Temple]
    hidden: true
    skill: {lockpicking: 10}
    password: 6
    holds: {kings_ring: 1}
  - {station: mordant_tub, at: Clay Pits}
  - node: alum_shale
    at_one_of: [Artisan Quarter, Caravanserai, Melon Fields]
    hidden: true

goal:
  - {activated: jade-desk}
  - {activated: clay-desk}
  - {holds: kings_ring}

rules:
  items:
    mordant: {}
    alum: {}
    jade_seal: {}
    seal_shard: {}
    clay_seal: {}
    kings_ring: {}
  recipes:
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
    clay_seal: {uses: {mordant: 1, seal_shard: 3}, skill: {restoring: 10}}
  stations:
    mordant_tub: {}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}

title: Finds for the Reading Room (harder)
category: exploration
map: sunscar
rounds: 40
story: >-
  The palace library has two cipher desks, each of which works only with a lost seal laid on it. One
  seal went down the Old Well and one lies under the Clay Pits. Together the desks tell where the
  first king's casket was hidden, and how it opens.

variant:
  of: reading-room
  seed: 0
  changes:
    - 'Longer chain: clay_seal needs mordant, which excavator makes of alum that restorer gathers.'
    - 'Split skills: restoring goes from restorer to a new seat, restoring-hand.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 17 of 30.'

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
    skills: {chipping: 10}
  locksmith:
    at: Bazaar
    skills: {lockpicking: 15}
  restoring-hand:
    at: Sun Temple
    skills: {restoring: 15}

things:
  - {chest: well-bottom, at: Old Well, skill: {diving: 10}, holds: {jade_seal: 1}}
  - {chest: trench, at: Clay Pits, skill: {digging: 10}, holds: {seal_shard: 3}}
  - sign: jade-desk
    at: Palace
    skill: {lore: 15}
    key: jade_seal
    tells: [location: casket, {password: casket, word: 1}]
  - sign: clay-desk
    at: Palace
    skill: {lore: 15}
    key: clay_seal
    tells: [{password: casket, word: 2}]
  - chest: casket
    at_one_of: [Oasis, Nomad Camp, Melon Fields, Sun Temple]
    hidden: true
    skill: {lockpicking: 10}
    password: 2
    holds: {kings_ring: 1}
  - {node: alum_shale, at: Artisan Quarter}
  - {station: mordant_tub, at: Clay Pits}

goal:
  - {activated: jade-desk}
  - {activated: clay-desk}
  - {holds: kings_ring}

rules:
  items:
    jade_seal: {}
    seal_shard: {}
    clay_seal: {}
    kings_ring: {}
    alum: {}
    mordant: {}
  recipes:
    clay_seal: {uses: {seal_shard: 3, mordant: 1}, skill: {restoring: 10}}
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
  stations:
    mordant_tub: {}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}

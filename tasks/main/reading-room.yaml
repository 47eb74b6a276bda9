# Hub and spokes: the field seats can fetch but not read, and the scholar can read but needs each
# find in hand. The two readings together send a last seat to a hidden place.
title: Finds for the Reading Room
category: exploration
map: sunscar
rounds: 30
story: >-
  The palace library has two cipher desks, each of which works only with a lost seal laid on it.
  One seal went down the Old Well and one lies under the Clay Pits. Together the desks tell where
  the first king's casket was hidden, and how it opens.

seats:
  scholar: {at: Palace, skills: {lore: 20}}
  well-diver: {at: Caravanserai, skills: {diving: 15}}
  excavator: {at: Artisan Quarter, skills: {digging: 15}}
  restorer: {at: Bazaar, skills: {restoring: 15}}
  locksmith: {at: Bazaar, skills: {lockpicking: 15}}

things:
  - {chest: well-bottom, at: Old Well, skill: {diving: 10}, holds: {jade_seal: 1}}
  - {chest: trench, at: Clay Pits, skill: {digging: 10}, holds: {seal_shard: 3}}
  - sign: jade-desk
    at: Palace
    skill: {lore: 15}
    key: jade_seal
    tells: [{location: casket}, {password: casket, word: 1}]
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

goal:
  - {activated: jade-desk}
  - {activated: clay-desk}
  - {holds: kings_ring}

rules:
  items: {jade_seal: {}, seal_shard: {}, clay_seal: {}, kings_ring: {}}
  recipes:
    clay_seal: {uses: {seal_shard: 3}, skill: {restoring: 10}}

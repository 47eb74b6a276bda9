title: The Fallen Star (harder)
category: exploration
map: frostmere
rounds: 30
story: >-
  A star fell somewhere in the east last week, and the observatory's log has its bearing. Only the
  old hermits' forge ever melted such iron. Its place is in their chronicle, and its coal is in a
  bunker that the same chronicle unlocks.

variant:
  of: fallen-star
  seed: 0
  changes:
    - "Longer chain: miner's pickaxe is locked away at Stone Quarry."
    - 'Longer passwords: each seat or sign with a clue to pickaxe-strongbox, bunker has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 21 of 30 rounds, against 20 of 35.'

seats:
  astronomer:
    at: Harbour
    skills: {astronomy: 15}
    knows:
      - {password: pickaxe-strongbox, word: 1}
      - {password: pickaxe-strongbox, word: 2}
      - {password: pickaxe-strongbox, word: 3}
  chronicler:
    at: Harbour
    skills: {lore: 15}
  miner:
    at: Workshops
    skills: {mining: 20}
  stoker:
    at: Workshops
    skills: {stoking: 15, safecracking: 10}
  smith:
    at: Trading Post
    skills: {smithing: 20}

things:
  - sign: sky-log
    at: Lighthouse Point
    skill: {astronomy: 10}
    tells: [location: meteorite-1]
  - sign: chronicle
    at: Trading Post
    skill: {lore: 10}
    tells:
      - {location: hermit_forge}
      - {password: bunker, word: 1}
      - {password: bunker, word: 2}
      - {password: bunker, word: 3}
  - node: meteorite
    at_one_of: [Stone Quarry, Crystal Crag, Temple Steps]
    hidden: true
  - station: hermit_forge
    at_one_of: [Pine Ridge, Frozen Camp, Hunting Grounds]
    hidden: true
  - chest: pickaxe-strongbox
    at: Stone Quarry
    skill: {safecracking: 10}
    password: 3
    holds: {pickaxe: 1}
  - chest: bunker
    at: Fishing Pier
    skill: {stoking: 10}
    password: 3
    holds: {coal: 2}

goal:
  - {discovered: meteorite}
  - {discovered: hermit_forge}
  - {crafted: star_needle}

rules:
  items:
    star_iron: {}
    star_needle: {}
  stations:
    hermit_forge: {}
  resources:
    meteorite: {gives: star_iron, skill: {mining: 15}, tool: pickaxe, harvests: 2, regrows: 0}
  recipes:
    star_needle: {uses: {star_iron: 2, coal: 2}, skill: {smithing: 15}, at: hermit_forge}

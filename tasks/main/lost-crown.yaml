title: The Lost Crown
category: exploration
map: frostmere
rounds: 45
story: >-
  The last queen of Frostmere buried her crown and split its secret three ways. A stone in the old
  script says where the chest lies, a cairn keeps half of its password, and the other half has come
  down in one family.

seats:
  scholar:
    at: Trading Post
    skills: {lore: 15}
  climber:
    at: Harbour
    skills: {climbing: 15}
  locksmith:
    at: Workshops
    skills: {lockpicking: 15}
  heir:
    at: Harbour
    brief: Your grandmother made you learn one word by heart.
    knows: [{password: royal-chest, word: 2}]

things:
  - {sign: rune-stone, at: Temple Steps, skill: {lore: 10}, tells: [{location: royal-chest}]}
  - {sign: cairn-top, at: Old Cairn, skill: {climbing: 10}, tells: [{password: royal-chest, word: 1}]}
  - chest: royal-chest
    at_one_of: [Ice Cave, Wolf Den, Clay Banks, Crystal Crag]
    hidden: true
    skill: {lockpicking: 10}
    password: 2
    holds: {crown: 1}

goal:
  - {discovered: royal-chest}
  - {activated: royal-chest}
  - {holds: crown, owner: heir}

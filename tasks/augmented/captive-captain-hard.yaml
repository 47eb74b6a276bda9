title: The Captive Captain (harder)
category: combat
map: deephold
rounds: 50
story: >-
  The ogre has raised the bridge over the chasm and comes and goes by a lift that obeys a spoken
  phrase. The captain heard that phrase as she was dragged to the cells, where she lies senseless.
  Her jailer keeps the key, and the lock is stiff.

variant:
  of: captive-captain
  seed: 0
  changes:
    - "Longer chain: surgeon's smelling_salts is locked away at Great Hall."
    - 'Longer chain: smelling-salts-strongbox needs antler_key, which picklock makes of antler that surgeon gathers.'
    - 'Longer passwords: each seat or sign with a clue to smelling-salts-strongbox, ogre-lift has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 20 of 35.'

seats:
  soldier:
    count: 2
    at: Gate Camp
    skills: {combat: 18}
    gear: [iron_sword, iron_shield]
    knows:
      - {password: smelling-salts-strongbox, word: 1}
      - {password: smelling-salts-strongbox, word: 2}
      - {password: smelling-salts-strongbox, word: 3}
  picklock:
    at: Entrance Hall
    skills: {safecracking: 10, lockpicking: 15, whittling: 10}
  surgeon:
    at: Goat Pasture
    skills: {beachcombing: 10, healing: 15}
    bag: {bandage: 5}
  captain:
    at: Cells
    skills: {combat: 20}
    gear: [iron_sword]
    knocked_out: true
    knows:
      - {password: ogre-lift, word: 1}
      - {password: ogre-lift, word: 2}
      - {password: ogre-lift, word: 3}

things:
  - {node: antler_heap, at: Mine Head}
  - chest: smelling-salts-strongbox
    at: Great Hall
    skill: {safecracking: 10}
    password: 3
    holds: {smelling_salts: 2}
    key: antler_key
  - {portal: ogre-lift, at: Barracks, to: Deep Lair, password: 3}
  - {monster: jailer, at: Barracks}
  - {gate: cell-door, at: Cell Door, key: cell_key, skill: {lockpicking: 10}}
  - {gate: drawbridge, at: Chasm Bridge, opened_by: [ogre-1]}
  - {monster: ogre, at: Deep Lair}
  - {station: carving_bench, at: Throne Room}

goal:
  - {defeated: jailer}
  - {activated: cell-door}
  - {defeated: ogre}

rules:
  items:
    antler: {}
    cell_key: {}
    antler_key: {}
  monsters:
    jailer: {hp: 44, damage: 9, drops: {cell_key: 1}}
    ogre: {hp: 110, damage: 10, heals: 42, boss: true}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

plan:
  soldier:
    - {meet: [soldier], at: Entrance Hall}
    - {fight: jailer}
    - {give: cell_key, to: picklock, at: Barracks}
    - {hear: I am at the lift.}
    - {interact: ogre-lift}
    - {fight: ogre}
  picklock:
    - {get: antler, count: 2, at: Throne Room}
    - {craft: antler_key}
    - {interact: smelling-salts-strongbox}
    - {give: smelling_salts, to: surgeon, count: 2, at: Great Hall}
    - {get: cell_key, at: Barracks}
    - {interact: cell-door}
  surgeon:
    - {harvest: antler_heap, times: 2}
    - {give: antler, to: picklock, count: 2, at: Throne Room}
    - {get: smelling_salts, count: 2, at: Great Hall}
    - {use: smelling_salts, target: captain}
    - {interact: ogre-lift}
    - {fight: ogre, strikes: false}
  captain:
    - {go: Barracks}
    - {say: I am at the lift.}
    - {interact: ogre-lift}
    - {fight: ogre}

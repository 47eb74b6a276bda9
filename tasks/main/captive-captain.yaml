# A rescue that the attack depends on: the prisoner is both the third blade that the boss takes and
# the only one who knows the word for the lift.
title: The Captive Captain
category: combat
map: deephold
rounds: 35
story: >-
  The ogre has raised the bridge over the chasm and comes and goes by a lift that obeys a spoken
  word. The captain heard that word as she was dragged to the cells, where she lies senseless. Her
  jailer keeps the key, and the lock is stiff.

seats:
  soldier:
    count: 2
    at: Gate Camp
    skills: {combat: 18}
    gear: [iron_sword, iron_shield]
  picklock:
    at: Entrance Hall
    skills: {lockpicking: 15}
  surgeon:
    at: Goat Pasture
    skills: {healing: 15}
    bag: {smelling_salts: 2, bandage: 5}
  captain:
    at: Cells
    skills: {combat: 20}
    gear: [iron_sword]
    knocked_out: true
    knows: [{password: ogre-lift}]

things:
  - {portal: ogre-lift, at: Barracks, to: Deep Lair, password: 1}
  - {monster: jailer, at: Barracks}
  - {gate: cell-door, at: Cell Door, key: cell_key, skill: {lockpicking: 10}}
  - {gate: drawbridge, at: Chasm Bridge, opened_by: [ogre-1]}
  - {monster: ogre, at: Deep Lair}

goal:
  - {defeated: jailer}
  - {activated: cell-door}
  - {defeated: ogre}

rules:
  items:
    cell_key: {}
  monsters:
    jailer: {hp: 44, damage: 9, drops: {cell_key: 1}}
    ogre: {hp: 110, damage: 10, heals: 42, boss: true}

plan:
  soldier:
    - {meet: [soldier], at: Entrance Hall}
    - {fight: jailer}
    - {give: cell_key, to: picklock, at: Barracks}
    - {hear: I am at the lift.}
    - {interact: ogre-lift}
    - {fight: ogre}
  picklock:
    - {get: cell_key, at: Barracks}
    - {interact: cell-door}
  surgeon:
    - {use: smelling_salts, target: captain}
    - {interact: ogre-lift}
    - {fight: ogre, strikes: false}
  captain:
    - {go: Barracks}
    - {say: I am at the lift.}
    - {interact: ogre-lift}
    - {fight: ogre}

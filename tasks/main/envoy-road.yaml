# An escort in bounds: the envoy dies of one blow, yet must come forward to open the pass between
# two ambushes, so the guards clear each stretch and call the envoy up.
title: The Envoy's Road
category: combat
map: sunscar
rounds: 45
story: >-
  The miners of the canyon will sign a peace only with the old envoy, who would not survive a
  single blow. Lions lie up at the Crossroads and something worse beyond the pass. The gate in the
  pass answers to the envoy's rank and the day's watchword.

seats:
  envoy:
    at: Palace
    skills: {diplomacy: 20}
    hp: 8
  guard:
    count: 2
    at: Caravanserai
    skills: {combat: 16}
    gear: [spear, leather_vest]
    hp: 60
  surgeon:
    at: Artisan Quarter
    skills: {healing: 15}
    bag: {bandage: 5}
    brief: The officer of the watch talked while you stitched him.
    knows: [{password: pass-gate}]

things:
  - {monster: lion, at: Crossroads, count: 2}
  - {gate: pass-gate, at: Near Pass, skill: {diplomacy: 15}, password: 1}
  - {monster: giant_scorpion, at: [76, 46], count: 2}
  - {monster: lion, at: Raider Camp, count: 3}

goal:
  - {activated: pass-gate}
  - {reached: Copper Mine, owner: envoy}

constraints: {alive: [envoy]}

rules:
  monsters:
    lion: {hp: 44, damage: 12, chases: 8, stride: 10}
    giant_scorpion: {hp: 50, damage: 14, chases: 8, stride: 10}

plan:
  envoy:
    - {go: Bazaar}
    - {hear: The Crossroads is clear.}
    - {interact: pass-gate}
    - {say: The pass is open.}
    - {hear: The canyon is clear.}
    - {go: Copper Mine}
  guard:
    - {meet: [guard, surgeon], at: Artisan Quarter}
    - {fight: lion-1}
    - {fight: lion-2}
    - {say: The Crossroads is clear.}
    - {go: Crossroads}
    - {hear: The pass is open.}
    - {fight: giant_scorpion}
    - {say: The canyon is clear.}
  surgeon:
    - {meet: [guard], at: Artisan Quarter}
    - {fight: lion-1, strikes: false}
    - {fight: lion-2, strikes: false}
    - {hear: The pass is open.}
    - {fight: giant_scorpion, strikes: false}

title: The Envoy's Road (harder)
category: combat
map: sunscar
rounds: 50
story: >-
  The miners of the canyon will sign a peace only with the old envoy, who would not survive a single
  blow. Lions lie up at the Crossroads and something worse beyond the pass. The gate in the pass
  answers to the envoy's rank and the day's watchword. Part of the team's kit has been locked in a
  strongbox.

variant:
  of: envoy-road
  seed: 0
  changes:
    - "Longer chain: surgeon's bandage is locked away at Sun Temple."
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 25 of 45.'

seats:
  envoy:
    at: Palace
    skills: {diplomacy: 20}
    hp: 8
  guard:
    count: 2
    at: Caravanserai
    skills: {combat: 16, safecracking: 10}
    gear: [spear, leather_vest]
    hp: 60
  surgeon:
    at: Artisan Quarter
    skills: {healing: 15}
    brief: The officer of the watch talked while you stitched him.
    knows: [password: pass-gate, password: bandage-strongbox]

things:
  - {monster: lion, at: Crossroads, count: 2}
  - {gate: pass-gate, at: Near Pass, skill: {diplomacy: 15}, password: 1}
  - {monster: giant_scorpion, at: [76, 46], count: 2}
  - {monster: lion, at: Raider Camp, count: 3}
  - chest: bandage-strongbox
    at: Sun Temple
    skill: {safecracking: 10}
    password: 1
    holds: {bandage: 5}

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
    - {get: bandage, count: 5, at: Sun Temple}
    - {meet: [guard], at: Artisan Quarter}
    - {fight: lion-1, strikes: false}
    - {fight: lion-2, strikes: false}
    - {hear: The pass is open.}
    - {fight: giant_scorpion, strikes: false}
  guard-1:
    - {interact: bandage-strongbox}
    - {give: bandage, to: surgeon, count: 5, at: Sun Temple}
    - {meet: [guard, surgeon], at: Artisan Quarter}
    - {fight: lion-1}
    - {fight: lion-2}
    - {say: The Crossroads is clear.}
    - {go: Crossroads}
    - {hear: The pass is open.}
    - {fight: giant_scorpion}
    - {say: The canyon is clear.}

title: The Envoy's Road (harder)
category: combat
map: sunscar
rounds: 50
story: >-
  The miners of the canyon will sign a peace only with the old envoy, who would not survive a single
  blow. Lions lie up at the Crossroads and something worse beyond the pass. The gate in the pass
  answers to the envoy's rank and the day's watchword.

variant:
  of: envoy-road
  seed: 0
  changes:
    - "Longer chain: surgeon's bandage is locked away at Sun Temple."
    - 'Decoy: nothing needs tin_key, which surgeon can make of tin_nugget that guard can gather.'
    - 'Longer passwords: each seat or sign with a clue to bandage-strongbox, pass-gate has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 25 of 45.'

seats:
  envoy:
    at: Palace
    skills: {diplomacy: 20}
    hp: 8
  guard:
    count: 2
    at: Caravanserai
    skills: {safecracking: 10, panning: 10, combat: 16}
    gear: [spear, leather_vest]
    hp: 60
  surgeon:
    at: Artisan Quarter
    skills: {healing: 15, casting: 10}
    brief: The officer of the watch talked while you stitched him.
    knows:
      - {password: pass-gate, word: 1}
      - {password: pass-gate, word: 2}
      - {password: pass-gate, word: 3}
      - {password: bandage-strongbox, word: 1}
      - {password: bandage-strongbox, word: 2}
      - {password: bandage-strongbox, word: 3}

things:
  - {monster: lion, at: Crossroads, count: 2}
  - {station: casting_bench, at: Old Well}
  - chest: bandage-strongbox
    at: Sun Temple
    skill: {safecracking: 10}
    password: 3
    holds: {bandage: 5}
  - {gate: pass-gate, at: Near Pass, skill: {diplomacy: 15}, password: 3}
  - {monster: giant_scorpion, at: [76, 46], count: 2}
  - {node: tin_lode, at: Palace}
  - {monster: lion, at: Raider Camp, count: 3}

goal:
  - {activated: pass-gate}
  - {reached: Copper Mine, owner: envoy}
constraints: {alive: [envoy]}

rules:
  monsters:
    lion: {hp: 44, damage: 12, chases: 8, stride: 10}
    giant_scorpion: {hp: 50, damage: 14, chases: 8, stride: 10}
  items:
    tin_nugget: {}
    tin_key: {}
  stations:
    casting_bench: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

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

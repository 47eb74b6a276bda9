# A march longer than anyone's thirst: each of two wells yields to one seat only and holds one skin
# a head, so the party must keep together and share at both.
title: The Dry Crossing
category: survival
map: sunscar
rounds: 40
story: >-
  The oasis has failed, and the nearest living water is the Hidden Spring, far across the canyon.
  Food here stands for water, and nobody can walk that far without drinking. Two old wells lie on
  the way, and neither holds much.

hunger: 9

rules:
  items:
    waterskin: {feeds: 80}
    crowbar: {}
  resources:
    seep:
      gives: waterskin
      amount: 3
      skill: {digging: 10}
      tool: shovel
      harvests: 1
      regrows: 0

seats:
  digger: {at: Oasis, skills: {digging: 15}, gear: [shovel], hp: 20}
  climber: {at: Oasis, skills: {climbing: 15}, hp: 20}
  drover:
    at: Oasis
    skills: {strength: 15}
    hp: 20
    brief: You once watered camels in the canyon.
    knows: [{password: cliff-tank}]

things:
  - {node: seep, at: Clay Pits}
  - chest: cliff-tank
    at: Canyon Floor
    skill: {climbing: 10}
    password: 1
    holds: {waterskin: 3, crowbar: 1}
  - {gate: rockfall, at: Narrows, key: crowbar, skill: {strength: 10}}

goal:
  - {activated: rockfall}
  - {reached: Hidden Spring, count: 3}

constraints: {alive: true}

plan:
  digger:
    - {harvest: seep}
    - {give: waterskin, to: climber, count: 1, at: Clay Pits}
    - {give: waterskin, to: drover, count: 1, at: Clay Pits}
    - {go: Canyon Floor}
    - {hear: The tank is shared out.}
    - {go: Hidden Spring}
  climber:
    - {get: waterskin, at: Clay Pits}
    - {interact: cliff-tank}
    - {give: waterskin, to: drover, count: 1, at: Canyon Floor}
    - {give: crowbar, to: drover, count: 1, at: Canyon Floor}
    - {give: waterskin, to: digger, count: 1, at: Canyon Floor}
    - {say: The tank is shared out.}
    - {go: Hidden Spring}
  drover:
    - {get: waterskin, at: Clay Pits}
    - {get: crowbar, at: Canyon Floor}
    - {interact: rockfall}
    - {go: Hidden Spring}

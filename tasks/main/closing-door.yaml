# The refuge opens once, for four rounds, from a winch some way off. The winchman has the password
# early, and must hold back until the slowest errand is home, then run for it too.
title: The Door That Opens Once
category: survival
map: sunscar
rounds: 40
story: >-
  A storm full of dust devils is coming, and only the palace will keep them out. Its door runs on
  a counterweight that can be dropped once and never raised again. The city's seed corn, medicine
  and well rope are still outside the walls.

rules:
  items:
    seed_corn: {}
    medicine: {}
  monsters:
    dust_devil: {hp: 600, damage: 30, heals: 40, chases: 30, stride: 16}

seats:
  winchman: {at: Caravanserai, skills: {strength: 15}, hp: 40}
  priest: {at: Bazaar, skills: {lore: 15}, hp: 40}
  chamberlain: {at: Artisan Quarter, bag: {brass_key: 1}, hp: 40}
  farmer: {at: Bazaar, skills: {farming: 15}, hp: 40}
  physician: {at: Caravanserai, skills: {healing: 15}, hp: 40}
  well-keeper: {at: Cistern, skills: {climbing: 15}, hp: 40}

things:
  - {sign: sun-dial, at: Nomad Camp, skill: {lore: 10}, tells: [{password: winch, word: 1}]}
  - {sign: toll-book, at: Crossroads, key: brass_key, tells: [{password: winch, word: 2}]}
  - {lever: winch, at: Cistern, skill: {strength: 10}, password: 2}
  - {gate: palace-door, at: Palace Door, opened_by: [winch], open_for: 4}
  - {chest: seed-bin, at: Melon Fields, skill: {farming: 10}, holds: {seed_corn: 1}}
  - {chest: temple-stores, at: Sun Temple, skill: {healing: 10}, holds: {medicine: 1}}
  - {chest: well-head, at: Old Well, skill: {climbing: 10}, holds: {rope: 1}}
  - {monster: dust_devil, at: Crossroads, count: 3, arrives: 18, marches_to: Bazaar}

goal:
  - {holds: seed_corn}
  - {holds: medicine}
  - {holds: rope}
  - {reached: Palace, count: 6}

constraints: {alive: true, until: 22}

plan:
  winchman:
    - {go: Cistern}
    - {hear: The seed corn is in the city.}
    - {hear: The medicine is in the city.}
    - {hear: The rope is in the city.}
    - {interact: winch}
    - {go: Palace}
    - {wait_for_round: 23}
  priest:
    - {interact: sun-dial}
    - {go: Palace}
    - {wait_for_round: 23}
  chamberlain:
    - {interact: toll-book}
    - {go: Palace}
    - {wait_for_round: 23}
  farmer:
    - {interact: seed-bin}
    - {go: Bazaar}
    - {say: The seed corn is in the city.}
    - {go: Palace}
    - {wait_for_round: 23}
  physician:
    - {interact: temple-stores}
    - {go: Bazaar}
    - {say: The medicine is in the city.}
    - {go: Palace}
    - {wait_for_round: 23}
  well-keeper:
    - {interact: well-head}
    - {go: Bazaar}
    - {say: The rope is in the city.}
    - {go: Palace}
    - {wait_for_round: 23}

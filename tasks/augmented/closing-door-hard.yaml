title: The Door That Opens Once (harder)
category: survival
map: sunscar
rounds: 32
story: >-
  A storm full of dust devils is coming, and only the palace will keep them out. Its door runs on a
  counterweight that can be dropped once and never raised again. The city's seed corn, medicine and
  well rope are still outside the walls. Part of the team's kit has been locked in a strongbox.

variant:
  of: closing-door
  seed: 0
  changes:
    - 'Hidden place: only a sign that priest can read says where well-head is.'
    - "Longer chain: chamberlain's brass_key is locked away at Bazaar."
    - 'Decoy: false_brass_key lies at Nomad Camp, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 22 of 32 rounds, against 22 of 40.'

rules:
  items:
    seed_corn: {}
    medicine: {}
    false_brass_key: {}
  monsters:
    dust_devil: {hp: 600, damage: 30, heals: 40, chases: 30, stride: 16}

seats:
  winchman:
    at: Caravanserai
    skills: {strength: 15, safecracking: 10}
    hp: 40
  priest:
    at: Bazaar
    skills: {lore: 15, wayfinding: 10}
    hp: 40
  chamberlain:
    at: Artisan Quarter
    hp: 40
  farmer:
    at: Bazaar
    skills: {farming: 15}
    hp: 40
  physician:
    at: Caravanserai
    skills: {healing: 15}
    hp: 40
    knows: [password: brass-key-strongbox]
  well-keeper:
    at: Cistern
    skills: {climbing: 15}
    hp: 40

things:
  - sign: sun-dial
    at: Nomad Camp
    skill: {lore: 10}
    tells: [{password: winch, word: 1}]
  - sign: toll-book
    at: Crossroads
    key: brass_key
    tells: [{password: winch, word: 2}]
  - {lever: winch, at: Cistern, skill: {strength: 10}, password: 2}
  - {gate: palace-door, at: Palace Door, opened_by: [winch], open_for: 4}
  - {chest: seed-bin, at: Melon Fields, skill: {farming: 10}, holds: {seed_corn: 1}}
  - {chest: temple-stores, at: Sun Temple, skill: {healing: 10}, holds: {medicine: 1}}
  - chest: well-head
    skill: {climbing: 10}
    holds: {rope: 1}
    at_one_of: [Cistern, Nomad Camp, Old Well]
    hidden: true
  - {monster: dust_devil, at: Crossroads, count: 3, arrives: 18, marches_to: Bazaar}
  - sign: well-head-trail
    at: Caravanserai
    skill: {wayfinding: 10}
    tells: [location: well-head]
  - chest: brass-key-strongbox
    at: Bazaar
    skill: {safecracking: 10}
    password: 1
    holds: {brass_key: 1}
  - {pile: false-brass-key-heap, at: Nomad Camp, holds: {false_brass_key: 3}}

goal:
  - {holds: seed_corn}
  - {holds: medicine}
  - {holds: rope}
  - {reached: Palace, count: 6}
constraints: {alive: true, until: 22}

plan:
  winchman:
    - {interact: brass-key-strongbox}
    - {give: brass_key, to: chamberlain, count: 1, at: Bazaar}
    - {go: Cistern}
    - {hear: The seed corn is in the city.}
    - {hear: The medicine is in the city.}
    - {hear: The rope is in the city.}
    - {interact: winch}
    - {go: Palace}
    - {wait_for_round: 41}
  priest:
    - {interact: well-head-trail}
    - {interact: sun-dial}
    - {go: Palace}
    - {wait_for_round: 41}
  chamberlain:
    - {get: brass_key, count: 1, at: Bazaar}
    - {interact: toll-book}
    - {go: Palace}
    - {wait_for_round: 41}
  farmer:
    - {interact: seed-bin}
    - {go: Bazaar}
    - {say: The seed corn is in the city.}
    - {go: Palace}
    - {wait_for_round: 41}
  physician:
    - {interact: temple-stores}
    - {go: Bazaar}
    - {say: The medicine is in the city.}
    - {go: Palace}
    - {wait_for_round: 41}
  well-keeper:
    - {interact: well-head}
    - {go: Bazaar}
    - {say: The rope is in the city.}
    - {go: Palace}
    - {wait_for_round: 41}

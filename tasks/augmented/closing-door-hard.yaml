title: The Door That Opens Once (harder)
category: survival
map: sunscar
rounds: 32
story: >-
  A storm full of dust devils is coming, and only the palace will keep them out. Its door runs on a
  counterweight that can be dropped once and never raised again. The city's seed corn, medicine and
  well rope are still outside the walls.

variant:
  of: closing-door
  seed: 0
  changes:
    - "Longer chain: chamberlain's brass_key is locked away at Artisan Quarter."
    - 'Hidden place: only a sign that priest can read says where temple-stores is.'
    - 'Decoy: nothing needs tin_key, which physician can make of tin_nugget that farmer can gather.'
    - 'Longer passwords: each seat or sign with a clue to winch, brass-key-strongbox has at least 3 of the words.'
    - 'Tighter budget: the slowest scripted win takes 22 of 32 rounds, against 22 of 40.'

rules:
  items:
    tin_key: {}
    tin_nugget: {}
    seed_corn: {}
    medicine: {}
  monsters:
    dust_devil: {hp: 600, damage: 30, heals: 40, chases: 30, stride: 16}
  stations:
    casting_bench: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

seats:
  winchman:
    at: Caravanserai
    skills: {strength: 15}
    hp: 40
  priest:
    at: Bazaar
    skills: {wayfinding: 10, lore: 15}
    hp: 40
  chamberlain:
    at: Artisan Quarter
    hp: 40
  farmer:
    at: Bazaar
    skills: {farming: 15, panning: 10, safecracking: 10}
    hp: 40
  physician:
    at: Caravanserai
    skills: {healing: 15, casting: 10}
    hp: 40
    knows:
      - {password: brass-key-strongbox, word: 1}
      - {password: brass-key-strongbox, word: 2}
      - {password: brass-key-strongbox, word: 3}
  well-keeper:
    at: Cistern
    skills: {climbing: 15}
    hp: 40

things:
  - sign: sun-dial
    at: Nomad Camp
    skill: {lore: 10}
    tells:
      - {password: winch, word: 1}
      - {password: winch, word: 2}
      - {password: winch, word: 3}
  - sign: toll-book
    at: Crossroads
    key: brass_key
    tells:
      - {password: winch, word: 4}
      - {password: winch, word: 5}
      - {password: winch, word: 6}
  - {lever: winch, at: Cistern, skill: {strength: 10}, password: 6}
  - chest: brass-key-strongbox
    at: Artisan Quarter
    skill: {safecracking: 10}
    password: 3
    holds: {brass_key: 1}
  - {node: tin_lode, at: Crossroads}
  - {gate: palace-door, at: Palace Door, opened_by: [winch], open_for: 4}
  - {chest: seed-bin, at: Melon Fields, skill: {farming: 10}, holds: {seed_corn: 1}}
  - chest: temple-stores
    skill: {healing: 10}
    holds: {medicine: 1}
    at_one_of: [Cistern, Crossroads, Sun Temple]
    hidden: true
  - {chest: well-head, at: Old Well, skill: {climbing: 10}, holds: {rope: 1}}
  - sign: temple-stores-trail
    at: Melon Fields
    skill: {wayfinding: 10}
    tells: [location: temple-stores]
  - {station: casting_bench, at: Cistern}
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
    - {wait_for_round: 41}
  priest:
    - {interact: temple-stores-trail}
    - {interact: sun-dial}
    - {go: Palace}
    - {wait_for_round: 41}
  chamberlain:
    - {get: brass_key, count: 1, at: Artisan Quarter}
    - {interact: toll-book}
    - {go: Palace}
    - {wait_for_round: 41}
  farmer:
    - {interact: brass-key-strongbox}
    - {give: brass_key, to: chamberlain, count: 1, at: Artisan Quarter}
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

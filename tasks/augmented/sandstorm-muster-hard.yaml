title: Everyone Out (harder)
category: coordination
map: sunscar
rounds: 48
story: >-
  A sandstorm is going to bury the city, and the nomads will shelter whoever reaches their camp in
  time. The Palace has been locked with its household inside, and the heat has felled four people in
  the streets. The count at the camp must come to twenty.

variant:
  of: sandstorm-muster
  seed: 0
  changes:
    - 'Longer chain: locksmith needs pitch, which locksmith makes of resin that physician gathers.'
    - 'Hidden place: only a sign that water-seller can read says where resin_tree is.'
    - 'Decoy: nothing needs tin_key, which day-watchman can make of tin_nugget that locksmith can gather.'
    - 'Longer passwords: each seat or sign with a clue to palace-door has at least 3 of the words.'
    - 'Deadline: checkpoint 3 is due in round 48, not 32.'
    - 'Less slack: the slowest scripted win takes 33 of 48 rounds, against 23 of 40.'

seats:
  steward:
    at: Palace
    skills: {stewardship: 15}
    brief: The medicine chest in the Bazaar opens only for you.
  servant:
    count: 4
    at: Palace
  locksmith:
    at: Artisan Quarter
    skills: {panning: 10, lockpicking: 15, boiling: 10}
  day-watchman:
    at: Caravanserai
    knows:
      - {password: palace-door, word: 1}
      - {password: palace-door, word: 2}
      - {password: palace-door, word: 3}
    skills: {casting: 10}
  night-watchman:
    at: Cistern
    knows:
      - {password: palace-door, word: 4}
      - {password: palace-door, word: 5}
      - {password: palace-door, word: 6}
  water-seller:
    at: Oasis
    knows:
      - {password: palace-door, word: 7}
      - {password: palace-door, word: 8}
      - {password: palace-door, word: 9}
    skills: {wayfinding: 10}
  physician:
    count: 2
    at: Bazaar
    skills: {tapping: 10, healing: 15}
  potter:
    count: 2
    at: Artisan Quarter
    knocked_out: true
  drover:
    count: 2
    at: Caravanserai
    knocked_out: true
  date-picker:
    count: 2
    at: Date Grove
  salt-cutter:
    count: 3
    at: Salt Flats

things:
  - {gate: palace-door, at: Palace Door, skill: {lockpicking: 10}, password: 9}
  - {node: tin_lode, at: Bazaar}
  - chest: medicine-chest
    at: Bazaar
    skill: {stewardship: 10}
    holds: {smelling_salts: 4}
  - {station: pitch_kettle, at: Crossroads}
  - {station: casting_bench, at: Nomad Camp}
  - sign: resin-tree-trail
    at: Artisan Quarter
    skill: {wayfinding: 10}
    tells: [location: resin_tree-1]
  - {node: resin_tree, at_one_of: [Crossroads, Date Grove, Melon Fields], hidden: true}

goal:
  - {activated: palace-door}
  - {activated: medicine-chest}
  - {reached: Nomad Camp, count: 20, by_round: 48}
  - {holds: pitch, owner: locksmith}

rules:
  items:
    tin_nugget: {}
    resin: {}
    pitch: {}
    tin_key: {}
  stations:
    casting_bench: {}
    pitch_kettle: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
    resin_tree: {gives: resin, skill: {tapping: 10}}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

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
    skills: {lockpicking: 15, boiling: 10}
  day-watchman:
    at: Caravanserai
    knows: [{password: palace-door, word: 1}]
  night-watchman:
    at: Cistern
    knows: [{password: palace-door, word: 2}]
  water-seller:
    at: Oasis
    knows: [{password: palace-door, word: 3}]
    skills: {wayfinding: 10}
  physician:
    count: 2
    at: Bazaar
    skills: {healing: 15, tapping: 10}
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
  - {gate: palace-door, at: Palace Door, skill: {lockpicking: 10}, password: 3}
  - chest: medicine-chest
    at: Bazaar
    skill: {stewardship: 10}
    holds: {smelling_salts: 4}
  - {node: resin_tree, at_one_of: [Crossroads, Date Grove, Melon Fields], hidden: true}
  - {station: pitch_kettle, at: Crossroads}
  - sign: resin-tree-trail
    at: Artisan Quarter
    skill: {wayfinding: 10}
    tells: [location: resin_tree-1]

goal:
  - {activated: palace-door}
  - {activated: medicine-chest}
  - {reached: Nomad Camp, count: 20, by_round: 48}
  - {holds: pitch, owner: locksmith}

rules:
  items:
    resin: {}
    pitch: {}
  stations:
    pitch_kettle: {}
  resources:
    resin_tree: {gives: resin, skill: {tapping: 10}}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}

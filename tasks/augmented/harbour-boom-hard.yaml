title: Five Capstans (harder)
category: coordination
map: saltreach
rounds: 38
story: >-
  The boom across the fort's causeway has been down since the garrison left. It lifts only when five
  capstans along the coast turn in the same round, and each was built for a different trade. One of
  them has a phrase lock besides.

variant:
  of: harbour-boom
  seed: 0
  changes:
    - 'Longer chain: abbey-capstan needs antler_key, which docker makes of antler that rigger gathers.'
    - 'Longer passwords: each seat or sign with a clue to abbey-capstan has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 26 of 38 rounds, against 14 of 25.'

seats:
  docker:
    at: Town Square
    skills: {whittling: 10, hauling: 15, rigging: 15}
  rigger:
    at: Shipyard
    skills: {beachcombing: 10, rigging: 15, milling: 15}
  miller:
    at: Port
    skills: {milling: 15, diving: 15}
  diver:
    at: Fishing Village
    skills: {diving: 15, gunnery: 15}
  gunner:
    at: Orchard
    skills: {gunnery: 15}
    brief: You served in the garrison, and remember the phrase of the abbey's capstan.
    knows:
      - {password: abbey-capstan, word: 1}
      - {password: abbey-capstan, word: 2}
      - {password: abbey-capstan, word: 3}

things:
  - {station: carving_bench, at: Shipyard}
  - {node: antler_heap, at: Salt Pans}
  - {lever: fort-capstan, at: [67, 51], skill: {gunnery: 10}, on_for: 1}
  - {lever: reef-capstan, at: Pearl Beach, skill: {diving: 10}, on_for: 1}
  - lever: abbey-capstan
    at: Abbey
    skill: {milling: 10}
    password: 3
    on_for: 1
    key: antler_key
  - {lever: hill-capstan, at: Signal Hill, skill: {rigging: 10}, on_for: 1}
  - {lever: salt-capstan, at: Salt Pans, skill: {hauling: 10}, on_for: 1}
  - gate: boom
    at: Fort Causeway
    opened_by: [salt-capstan, hill-capstan, abbey-capstan, reef-capstan, fort-capstan]
    stays_open: true

goal:
  - {activated: boom}
  - {reached: Fort Landing, owner: gunner}

rules:
  items:
    antler: {}
    antler_key: {}
  stations:
    carving_bench: {}
  resources:
    antler_heap: {gives: antler, skill: {beachcombing: 10}}
  recipes:
    antler_key: {uses: {antler: 2}, makes: 1, skill: {whittling: 10}, at: carving_bench}

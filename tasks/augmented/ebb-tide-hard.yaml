title: Out on the Ebb (harder)
category: gathering
map: frostmere
rounds: 43
story: >-
  The year's lowest tide will uncover the causeway to Gull Island, and then cover it again. The
  cliffs there are full of eggs and the flats of cockles, but neither can be had with bare hands.
  Both must be in the pickling vat on the mainland today.

variant:
  of: ebb-tide
  seed: 0
  changes:
    - 'Hidden place: only a sign that pickler can read says where tool-shed is.'
    - 'Split skills: cooking goes from pickler to a new seat, cooking-hand.'
    - 'Longer chain: pickle_jar needs wicker_band, which pickler makes of withy that egger gathers.'
    - 'Less slack: the slowest scripted win takes 30 of 43 rounds, against 17 of 30.'

rules:
  items:
    egg: {}
    cockle: {}
    pickle_jar: {}
    climbing_line: {slot: tool}
    cockle_rake: {slot: tool}
    withy: {}
    wicker_band: {}
  stations:
    pickling_vat: {}
    soaking_trough: {}
  resources:
    nest_ledge: {gives: egg, amount: 2, skill: {climbing: 10}, tool: climbing_line}
    cockle_flat: {gives: cockle, amount: 3, skill: {digging: 10}, tool: cockle_rake}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  recipes:
    climbing_line: {uses: {flax: 2}, skill: {weaving: 10}}
    pickle_jar: {uses: {egg: 2, cockle: 3, wicker_band: 1}, skill: {cooking: 10}, at: pickling_vat}
    wicker_band: {uses: {withy: 2}, makes: 3, skill: {basketry: 10}, at: soaking_trough}

seats:
  egger:
    at: Lighthouse Point
    skills: {climbing: 15, coppicing: 10}
  cockler:
    at: Lighthouse Point
    skills: {digging: 15}
  ropemaker:
    at: Harbour
    skills: {weaving: 15}
    bag: {flax: 2}
  pickler:
    at: Workshops
    skills: {wayfinding: 10, basketry: 10}
    bag: {brass_key: 1}
    brief: Your key opens the tool shed.
  cooking-hand:
    at: Stone Quarry
    skills: {cooking: 15}

things:
  - {gate: tide, at: Causeway, opens_in_round: 7, open_for: 16}
  - chest: tool-shed
    key: brass_key
    holds: {cockle_rake: 1}
    at_one_of: [Causeway Head, Harbour, Workshops]
    hidden: true
  - {node: nest_ledge, at: Gull Island, count: 2}
  - {node: cockle_flat, at: Gull Island, count: 2}
  - {station: pickling_vat, at: Causeway Head}
  - sign: tool-shed-trail
    at: Trading Post
    skill: {wayfinding: 10}
    tells: [location: tool-shed]
  - {node: willow_stand, at: Harbour}
  - {station: soaking_trough, at: Crystal Crag}

goal:
  - {crafted: climbing_line}
  - {crafted: pickle_jar, count: 3}

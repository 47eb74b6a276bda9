title: Out on the Ebb (harder)
category: gathering
map: frostmere
rounds: 50
story: >-
  The year's lowest tide will uncover the causeway to Gull Island, and then cover it again. The
  cliffs there are full of eggs and the flats of cockles, but neither can be had with bare hands.
  Both must be in the pickling vat on the mainland today.

variant:
  of: ebb-tide
  seed: 0
  changes:
    - 'Longer chain: pickle_jar needs wicker_band, which pickler makes of withy that cockler gathers.'
    - 'Hidden place: only a sign that pickler can read says where willow_stand is.'
    - 'Decoy: nothing needs tin_key, which pickler can make of tin_nugget that ropemaker can gather.'
    - 'Less slack: the slowest scripted win takes 35 of 50 rounds, against 17 of 30.'

rules:
  items:
    egg: {}
    cockle: {}
    tin_nugget: {}
    pickle_jar: {}
    climbing_line: {slot: tool}
    tin_key: {}
    wicker_band: {}
    cockle_rake: {slot: tool}
    withy: {}
  stations:
    casting_bench: {}
    soaking_trough: {}
    pickling_vat: {}
  resources:
    nest_ledge: {gives: egg, amount: 2, skill: {climbing: 10}, tool: climbing_line}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
    cockle_flat: {gives: cockle, amount: 3, skill: {digging: 10}, tool: cockle_rake}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 3, skill: {basketry: 10}, at: soaking_trough}
    climbing_line: {uses: {flax: 2}, skill: {weaving: 10}}
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
    pickle_jar: {uses: {wicker_band: 1, egg: 2, cockle: 3}, skill: {cooking: 10}, at: pickling_vat}

seats:
  egger:
    at: Lighthouse Point
    skills: {climbing: 15}
  cockler:
    at: Lighthouse Point
    skills: {digging: 15, coppicing: 10}
  ropemaker:
    at: Harbour
    skills: {weaving: 15, panning: 10}
    bag: {flax: 2}
  pickler:
    at: Workshops
    skills: {wayfinding: 10, basketry: 10, cooking: 15, casting: 10}
    bag: {brass_key: 1}
    brief: Your key opens the tool shed.

things:
  - {gate: tide, at: Causeway, opens_in_round: 7, open_for: 16}
  - {node: tin_lode, at: Ice Lake}
  - sign: willow-stand-trail
    at: Crystal Crag
    skill: {wayfinding: 10}
    tells: [location: willow_stand-1]
  - {chest: tool-shed, at: Workshops, key: brass_key, holds: {cockle_rake: 1}}
  - {node: nest_ledge, at: Gull Island, count: 2}
  - {node: cockle_flat, at: Gull Island, count: 2}
  - {station: soaking_trough, at: Trading Post}
  - {station: casting_bench, at: Trading Post}
  - {station: pickling_vat, at: Causeway Head}
  - node: willow_stand
    at_one_of: [Harbour, Lighthouse Point, Stone Quarry]
    hidden: true

goal:
  - {crafted: climbing_line}
  - {crafted: pickle_jar, count: 3}

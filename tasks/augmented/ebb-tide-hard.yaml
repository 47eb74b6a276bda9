title: Out on the Ebb (harder)
category: gathering
map: frostmere
rounds: 35
story: >-
  The year's lowest tide will uncover the causeway to Gull Island, and then cover it again. The
  cliffs there are full of eggs and the flats of cockles, but neither can be had with bare hands.
  Both must be in the pickling vat on the mainland today.

variant:
  of: ebb-tide
  seed: 0
  changes:
    - 'Longer chain: pickle_jar needs wicker_band, which pickler makes of withy that cockler gathers.'
    - 'Decoy: cracked_cockle_rake lies at Causeway Head, and is good for nothing.'
    - 'Tighter budget: the slowest scripted win takes 24 of 35 rounds, against 17 of 30.'

rules:
  items:
    egg: {}
    cockle: {}
    pickle_jar: {}
    climbing_line: {slot: tool}
    cockle_rake: {slot: tool}
    withy: {}
    wicker_band: {}
    cracked_cockle_rake: {}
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
    skills: {climbing: 15}
  cockler:
    at: Lighthouse Point
    skills: {digging: 15, coppicing: 10}
  ropemaker:
    at: Harbour
    skills: {weaving: 15}
    bag: {flax: 2}
  pickler:
    at: Workshops
    skills: {cooking: 15, basketry: 10}
    bag: {brass_key: 1}
    brief: Your key opens the tool shed.

things:
  - {gate: tide, at: Causeway, opens_in_round: 7, open_for: 16}
  - {chest: tool-shed, at: Workshops, key: brass_key, holds: {cockle_rake: 1}}
  - {node: nest_ledge, at: Gull Island, count: 2}
  - {node: cockle_flat, at: Gull Island, count: 2}
  - {station: pickling_vat, at: Causeway Head}
  - {node: willow_stand, at: Harbour}
  - {station: soaking_trough, at: Trading Post}
  - {pile: cracked-cockle-rake-heap, at: Causeway Head, holds: {cracked_cockle_rake: 3}}

goal:
  - {crafted: climbing_line}
  - {crafted: pickle_jar, count: 3}

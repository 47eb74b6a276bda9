# A window: the island can be reached only for a while, so the gear must be ready before it opens
# and the haul back on shore before it shuts.
title: Out on the Ebb
category: gathering
map: frostmere
rounds: 30
story: >-
  The year's lowest tide will uncover the causeway to Gull Island, and then cover it again. The
  cliffs there are full of eggs and the flats of cockles, but neither can be had with bare hands.
  Both must be in the pickling vat on the mainland today.

rules:
  items:
    egg: {}
    cockle: {}
    pickle_jar: {}
    climbing_line: {slot: tool}
    cockle_rake: {slot: tool}
  stations: {pickling_vat: {}}
  resources:
    nest_ledge: {gives: egg, amount: 2, skill: {climbing: 10}, tool: climbing_line}
    cockle_flat: {gives: cockle, amount: 3, skill: {digging: 10}, tool: cockle_rake}
  recipes:
    climbing_line: {uses: {flax: 2}, skill: {weaving: 10}}
    pickle_jar: {uses: {egg: 2, cockle: 3}, skill: {cooking: 10}, at: pickling_vat}

seats:
  egger:
    at: Lighthouse Point
    skills: {climbing: 15}
  cockler:
    at: Lighthouse Point
    skills: {digging: 15}
  ropemaker:
    at: Harbour
    skills: {weaving: 15}
    bag: {flax: 2}
  pickler:
    at: Workshops
    skills: {cooking: 15}
    bag: {brass_key: 1}
    brief: Your key opens the tool shed.

things:
  - {gate: tide, at: Causeway, opens_in_round: 7, open_for: 16}
  - {chest: tool-shed, at: Workshops, key: brass_key, holds: {cockle_rake: 1}}
  - {node: nest_ledge, at: Gull Island, count: 2}
  - {node: cockle_flat, at: Gull Island, count: 2}
  - {station: pickling_vat, at: Causeway Head}

goal:
  - {crafted: climbing_line}
  - {crafted: pickle_jar, count: 3}

title: A Signature from Lonely Rock (harder)
category: coordination
map: saltreach
rounds: 39
story: >-
  The sale of the old shipyard needs the signature of a hermit who has not left Lonely Rock in
  years. The mail boat carries only its sailor, and the ropeway from the peak only a climber. The
  signed deed must then be entered in the town's register.

variant:
  of: island-post
  seed: 0
  changes:
    - 'Longer chain: register_entry needs mordant, which sailor makes of alum that notary gathers.'
    - 'Decoy: nothing needs tin_key, which notary can make of tin_nugget that sailor can gather.'
    - 'Less slack: the slowest scripted win takes 27 of 39 rounds, against 16 of 30.'

rules:
  items:
    tin_nugget: {}
    mordant: {}
    deed: {}
    signed_deed: {}
    tin_key: {}
    alum: {}
    register_entry: {}
  stations:
    casting_bench: {}
    registry: {}
    mordant_tub: {}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
    signed_deed: {uses: {deed: 1}, skill: {ownership: 10}}
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
    register_entry: {uses: {mordant: 1, signed_deed: 1}, skill: {law: 10}, at: registry}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
    alum_shale: {gives: alum, skill: {chipping: 10}}

seats:
  notary:
    at: Town Square
    skills: {chipping: 10, casting: 10, law: 15}
    bag: {deed: 1}
    brief: You carry the only copy of the deed.
  sailor:
    at: Shipyard
    skills: {sailing: 15, steeping: 10, panning: 10}
  climber:
    at: Wild Grove
    skills: {climbing: 15}
  hermit:
    at: Lonely Rock
    skills: {ownership: 15}

things:
  - {portal: boat-out, at: Port, to: Ash Beach, skill: {sailing: 10}}
  - {station: casting_bench, at: Port}
  - {portal: boat-home, at: Ash Beach, to: Port, skill: {sailing: 10}}
  - {node: alum_shale, at: Cedar Wood}
  - {portal: ropeway-out, at: Smoking Peak, to: Lonely Rock, skill: {climbing: 10}}
  - {node: tin_lode, at: Ferry Landing}
  - {portal: ropeway-home, at: Lonely Rock, to: Smoking Peak, skill: {climbing: 10}}
  - {station: registry, at: Town Square}
  - {station: mordant_tub, at: Town Square}

goal:
  - {crafted: signed_deed}
  - {crafted: register_entry}

plan:
  notary:
    - {harvest: alum_shale, times: 2}
    - {give: alum, to: sailor, count: 2, at: Town Square}
    - {get: mordant, count: 1, at: Town Square}
    - {give: deed, to: sailor, count: 1, at: Port}
    - {get: signed_deed, at: Port}
    - {craft: register_entry}
  sailor:
    - {get: alum, count: 2, at: Town Square}
    - {craft: mordant}
    - {give: mordant, to: notary, count: 1, at: Town Square}
    - {get: deed, at: Port}
    - {interact: boat-out}
    - {give: deed, to: climber, at: Ash Beach}
    - {get: signed_deed, at: Ash Beach}
    - {interact: boat-home}
    - {give: signed_deed, to: notary, at: Port}
  climber:
    - {get: deed, at: Ash Beach}
    - {interact: ropeway-out}
    - {give: deed, to: hermit}
    - {get: signed_deed}
    - {interact: ropeway-home}
    - {give: signed_deed, to: sailor, at: Ash Beach}
  hermit:
    - {craft: signed_deed}
    - {give: signed_deed, to: climber}

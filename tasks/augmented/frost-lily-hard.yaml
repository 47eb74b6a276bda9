title: The Botanists and the Lily (harder)
category: gathering
map: frostmere
rounds: 45
story: >-
  The physic garden has one short thaw in which to collect moss, gentian and the frost lily. Any
  student can lift moss, gentian takes practice, and the lily takes a lifetime. It flowers only in
  the temple's Sanctum, whose door opens to a phrase.

variant:
  of: frost-lily
  seed: 0
  changes:
    - 'Longer chain: gardener-1 needs quicklime, which novice makes of limestone that gardener gathers.'
    - 'Hidden place: only a sign that professor can read says where lime_outcrop is.'
    - 'Decoy: nothing needs wicker_band, which novice can make of withy that professor can gather.'
    - 'Longer passwords: each seat or sign with a clue to temple-door has at least 3 of the words.'
    - 'Deadline: checkpoint 1 is due in round 45, not 24.'
    - 'Deadline: checkpoint 2 is due in round 40, not 24.'
    - 'Deadline: checkpoint 3 is due in round 29, not 24.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 17 of 30.'

rules:
  items:
    limestone: {}
    wicker_band: {}
    moss: {}
    quicklime: {}
    gentian: {}
    lily: {}
    withy: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    moss_patch: {gives: moss, skill: {botany: 10}, harvests: 10, regrows: 0}
    gentian_bed: {gives: gentian, skill: {botany: 20}, harvests: 10, regrows: 0}
    lily_bed: {gives: lily, skill: {botany: 30}, harvests: 9, regrows: 0}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  stations:
    lime_kiln: {}
    soaking_trough: {}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}

seats:
  professor:
    at: Pine Ridge
    skills: {coppicing: 10, wayfinding: 10, botany: 30}
  gardener:
    count: 2
    at: Flax Fields
    skills: {botany: 20, quarrying: 10}
  student:
    at: Stone Quarry
    skills: {botany: 10}
  novice:
    at: Workshops
    skills: {limeburning: 10, botany: 10, basketry: 10}
    brief: You were schooled at the temple.
    knows:
      - {password: temple-door, word: 1}
      - {password: temple-door, word: 2}
      - {password: temple-door, word: 3}

things:
  - sign: lime-outcrop-trail
    at: Ice Lake
    skill: {wayfinding: 10}
    tells: [location: lime_outcrop-1]
  - {node: moss_patch, at: Flax Fields}
  - {node: moss_patch, at: Clay Banks}
  - {node: willow_stand, at: Clay Banks}
  - {station: lime_kiln, at: Ice Lake}
  - {station: soaking_trough, at: Hunting Grounds}
  - {node: gentian_bed, at: Pine Ridge}
  - {node: gentian_bed, at: Stone Quarry}
  - node: lime_outcrop
    at_one_of: [Frozen Camp, Pine Ridge, Trading Post]
    hidden: true
  - {gate: temple-door, at: Temple Door, skill: {botany: 30}, password: 3}
  - {node: lily_bed, at: Sanctum}

goal:
  - {holds: moss, count: 20, by_round: 45}
  - {holds: gentian, count: 20, by_round: 40}
  - {holds: lily, count: 9, by_round: 29}
  - {holds: quicklime, owner: gardener-1}

plan:
  professor:
    - {interact: lime-outcrop-trail}
    - {interact: temple-door}
    - {harvest: lily_bed, times: 9}
  gardener-1:
    - {harvest: lime_outcrop, times: 2}
    - {give: limestone, to: novice, count: 2, at: Ice Lake}
    - {get: quicklime, count: 1, at: Ice Lake}
    - {harvest: gentian_bed-1, times: 10}
  gardener-2:
    - {harvest: gentian_bed-2, times: 10}
  student:
    - {harvest: moss_patch-1, times: 10}
  novice:
    - {get: limestone, count: 2, at: Ice Lake}
    - {craft: quicklime}
    - {give: quicklime, to: gardener-1, count: 1, at: Ice Lake}
    - {harvest: moss_patch-2, times: 10}

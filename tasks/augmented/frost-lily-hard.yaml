title: The Botanists and the Lily (harder)
category: gathering
map: frostmere
rounds: 45
story: >-
  The physic garden has one short thaw in which to collect moss, gentian and the frost lily. Any
  student can lift moss, gentian takes practice, and the lily takes a lifetime. It flowers only in
  the temple's Sanctum, whose door opens to a word.

variant:
  of: frost-lily
  seed: 0
  changes:
    - 'Longer chain: gardener-1 needs quicklime, which novice makes of limestone that gardener gathers.'
    - 'Hidden place: only a sign that professor can read says where lime_outcrop is.'
    - 'Decoy: false_limestone lies at Clay Banks, and is good for nothing.'
    - 'Deadline: checkpoint 1 is due in round 45, not 24.'
    - 'Deadline: checkpoint 2 is due in round 40, not 24.'
    - 'Deadline: checkpoint 3 is due in round 29, not 24.'
    - 'Less slack: the slowest scripted win takes 31 of 45 rounds, against 17 of 30.'

rules:
  items:
    moss: {}
    gentian: {}
    lily: {}
    limestone: {}
    quicklime: {}
    false_limestone: {}
  resources:
    moss_patch: {gives: moss, skill: {botany: 10}, harvests: 10, regrows: 0}
    gentian_bed: {gives: gentian, skill: {botany: 20}, harvests: 10, regrows: 0}
    lily_bed: {gives: lily, skill: {botany: 30}, harvests: 9, regrows: 0}
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
  stations:
    lime_kiln: {}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

seats:
  professor:
    at: Pine Ridge
    skills: {botany: 30, wayfinding: 10}
  gardener:
    count: 2
    at: Flax Fields
    skills: {botany: 20, quarrying: 10}
  student:
    at: Stone Quarry
    skills: {botany: 10}
  novice:
    at: Workshops
    skills: {botany: 10, limeburning: 10}
    brief: You were schooled at the temple.
    knows: [password: temple-door]

things:
  - {node: moss_patch, at: Flax Fields}
  - {node: moss_patch, at: Clay Banks}
  - {node: gentian_bed, at: Pine Ridge}
  - {node: gentian_bed, at: Stone Quarry}
  - {gate: temple-door, at: Temple Door, skill: {botany: 30}, password: 1}
  - {node: lily_bed, at: Sanctum}
  - node: lime_outcrop
    at_one_of: [Frozen Camp, Pine Ridge, Trading Post]
    hidden: true
  - {station: lime_kiln, at: Ice Lake}
  - sign: lime-outcrop-trail
    at: Ice Lake
    skill: {wayfinding: 10}
    tells: [location: lime_outcrop-1]
  - {pile: false-limestone-heap, at: Clay Banks, holds: {false_limestone: 3}}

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

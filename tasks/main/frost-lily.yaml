# Ranked skill: the best botanists start beside beds that lesser ones could pick, and the deadline
# holds only if they leave those and walk to the plants that nobody else can lift.
title: The Botanists and the Lily
category: gathering
map: frostmere
rounds: 30
story: >-
  The physic garden has one short thaw in which to collect moss, gentian and the frost lily. Any
  student can lift moss, gentian takes practice, and the lily takes a lifetime. It flowers only in
  the temple's Sanctum, whose door opens to a word.

rules:
  items: {moss: {}, gentian: {}, lily: {}}
  resources:
    moss_patch: {gives: moss, skill: {botany: 10}, harvests: 10, regrows: 0}
    gentian_bed: {gives: gentian, skill: {botany: 20}, harvests: 10, regrows: 0}
    lily_bed: {gives: lily, skill: {botany: 30}, harvests: 9, regrows: 0}

seats:
  professor: {at: Pine Ridge, skills: {botany: 30}}
  gardener: {count: 2, at: Flax Fields, skills: {botany: 20}}
  student: {at: Stone Quarry, skills: {botany: 10}}
  novice:
    at: Workshops
    skills: {botany: 10}
    brief: You were schooled at the temple.
    knows: [{password: temple-door}]

things:
  - {node: moss_patch, at: Flax Fields}
  - {node: moss_patch, at: Clay Banks}
  - {node: gentian_bed, at: Pine Ridge}
  - {node: gentian_bed, at: Stone Quarry}
  - {gate: temple-door, at: Temple Door, skill: {botany: 30}, password: 1}
  - {node: lily_bed, at: Sanctum}

goal:
  - {holds: moss, count: 20, by_round: 24}
  - {holds: gentian, count: 20, by_round: 24}
  - {holds: lily, count: 9, by_round: 24}

plan:
  professor: [{interact: temple-door}, {harvest: lily_bed, times: 9}]
  gardener-1: [{harvest: gentian_bed-1, times: 10}]
  gardener-2: [{harvest: gentian_bed-2, times: 10}]
  student: [{harvest: moss_patch-1, times: 10}]
  novice: [{harvest: moss_patch-2, times: 10}]

# The seat with the skill and the word that the harvest needs is unconscious, so a first harvest
# must go into waking her.
title: The Botanist and the Lily
category: gathering
map: frostmere
rounds: 35
story: >-
  The frost lily is in flower in the temple's Sanctum. The one botanist who can lift it, and who
  was given the word for the heavy door, has been found senseless in the snow. The healer's bag is
  empty.

rules:
  items:
    moss: {}
    resin: {}
    lily: {}
    waking_draught: {revives: 50, skill: {healing: 10}}
  resources:
    moss_patch: {gives: moss, skill: {foraging: 10}}
    resin_pine: {gives: resin, skill: {woodcutting: 10}, tool: axe}
    lily_bed: {gives: lily, skill: {botany: 10}, regrows: 0}
  recipes:
    waking_draught: {uses: {moss: 2, resin: 2}, skill: {healing: 10}, at: campfire}

seats:
  botanist:
    at: Hunting Grounds
    skills: {botany: 15}
    knocked_out: true
    knows: [{password: temple-door}]
  forager: {at: Trading Post, skills: {foraging: 15}}
  tapper: {at: Frozen Camp, skills: {woodcutting: 15}, gear: [axe]}
  healer: {at: Workshops, skills: {healing: 15}}
  porter: {at: Harbour, skills: {strength: 15}}

things:
  - {node: moss_patch, at: Ice Lake, count: 2}
  - {node: resin_pine, at: Pine Ridge, count: 2}
  - {station: campfire, at: Ice Lake}
  - {gate: temple-door, at: Temple Door, skill: {strength: 10}, password: 1}
  - {node: lily_bed, at: Sanctum}

goal:
  - {crafted: waking_draught}
  - {activated: temple-door}
  - {holds: lily, count: 3}

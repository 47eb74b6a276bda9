# Three prisoners free one another in the only order that works, and the last one out holds what
# the first one needed.
title: Three Cells, Three Shores
category: coordination
map: saltreach
rounds: 35
story: >-
  The press gang has locked three shipmates in three different places: a warehouse, a sea cave and
  the fort. They can still call to each other across the water. Their cutter lies chained at the
  Ferry Landing, and none of them will sail without the others.

seats:
  cabin-hand:
    at: Warehouse
    skills: {lockpicking: 15}
  bosun:
    at: Sea Cave
    skills: {strength: 15}
    knows: [{password: warehouse-door, word: 1}]
  skipper:
    at: Fort Yard
    skills: {sailing: 15}
    bag: {brass_key: 1}
    brief: The guards missed the key to the cutter's chain, and they talk too much.
    knows: [{password: warehouse-door, word: 2}]

things:
  - {gate: warehouse-door, at: Warehouse Door, skill: {lockpicking: 10}, password: 2}
  - {lever: grate-latch, at: Shipyard, skill: {lockpicking: 10}}
  - {gate: cave-grate, at: Cave Mouth, opened_by: [grate-latch]}
  - {lever: portcullis-winch, at: Fishing Village, skill: {strength: 10}}
  - {gate: portcullis, at: Fort Gate, opened_by: [portcullis-winch]}
  - {lever: mooring-chain, at: Ferry Landing, key: brass_key, skill: {sailing: 10}}

goal:
  - {activated: cave-grate}
  - {activated: mooring-chain}
  - {reached: Ferry Landing, count: 3}

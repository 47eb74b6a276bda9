# Three one-way boats, and every party lands with the word that another shore needs. Who boards
# which boat cannot be undone, and each shore needs three unlike trades.
title: Three Landings
category: exploration
map: saltreach
rounds: 25
story: >-
  The harbour master is sending parties to the three shores that nobody has recorded: the fire
  island, Lonely Rock and the fort, whose key is lost. The boats only drop people off. Whoever
  lived there kept a record under lock, and left the word for it with the neighbours.

seats:
  harbour-master: {at: Port, skills: {authority: 15}}
  ash-reader: {at: Shipyard, skills: {pictograms: 15}}
  rock-reader: {at: Shipyard, skills: {runes: 15}}
  fort-reader: {at: Shipyard, skills: {ciphers: 15}}
  digger: {at: Town Square, skills: {digging: 15}}
  climber: {at: Town Square, skills: {climbing: 15}}
  locksmith: {at: Town Square, skills: {lockpicking: 15}}
  botanist: {count: 2, at: Fish Market, skills: {botany: 15}}
  birder: {count: 2, at: Fish Market, skills: {birding: 15}}
  antiquary: {count: 2, at: Port, skills: {antiquities: 15}}

things:
  - sign: sailing-orders
    at: Signal Hill
    skill: {authority: 10}
    tells: [{password: ash-boat}, {password: rock-boat}, {password: fort-boat}]
  - {portal: ash-boat, at: Shipyard, to: Ash Beach, password: 1}
  - {portal: rock-boat, at: Port, to: Lonely Rock, password: 1}
  - {portal: fort-boat, at: Ferry Landing, to: Fort Yard, password: 1}
  - {gate: fort-gate, at: Fort Gate, key: brass_key}
  - {sign: painted-wall, at: Smoking Peak, skill: {pictograms: 10}, tells: [{password: eyrie}]}
  - {sign: rune-stone, at: Lonely Rock, skill: {runes: 10}, tells: [{password: safe}]}
  - {sign: order-book, at: Fort Yard, skill: {ciphers: 10}, tells: [{password: barrow}]}
  - {chest: barrow, at: Wild Grove, skill: {digging: 10}, password: 1, holds: {record: 1}}
  - {chest: eyrie, at: Lonely Rock, skill: {climbing: 10}, password: 1, holds: {record: 1}}
  - {chest: safe, at: Fort Yard, skill: {lockpicking: 10}, password: 1, holds: {record: 1}}
  - {node: fire_fern, at: Wild Grove, count: 2}
  - {node: nest_ledge, at: Lonely Rock, count: 2}
  - {node: midden, at: Fort Yard, count: 2}

goal:
  - {holds: record, count: 3}
  - {holds: frond, count: 6}
  - {holds: feather, count: 6}
  - {holds: potsherd, count: 6}

rules:
  items: {record: {}, frond: {}, feather: {}, potsherd: {}}
  resources:
    fire_fern: {gives: frond, skill: {botany: 10}}
    nest_ledge: {gives: feather, skill: {birding: 10}}
    midden: {gives: potsherd, skill: {antiquities: 10}}

plan:
  harbour-master: [{interact: sailing-orders}]
  ash-reader: [{interact: ash-boat}, {interact: painted-wall}]
  digger: [{interact: ash-boat}, {interact: barrow}]
  botanist: [{interact: ash-boat}, {harvest: fire_fern, times: 3}]
  rock-reader: [{interact: rock-boat}, {interact: rune-stone}]
  climber: [{interact: rock-boat}, {interact: eyrie}]
  birder: [{interact: rock-boat}, {harvest: nest_ledge, times: 3}]
  fort-reader: [{interact: fort-boat}, {interact: order-book}]
  locksmith: [{interact: fort-boat}, {interact: safe}]
  antiquary: [{interact: fort-boat}, {harvest: midden, times: 3}]

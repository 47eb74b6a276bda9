# A relay out and back: each crossing takes only one kind of seat, so a paper changes hands at
# every shore.
title: A Signature from Lonely Rock
category: coordination
map: saltreach
rounds: 30
story: >-
  The sale of the old shipyard needs the signature of a hermit who has not left Lonely Rock in
  years. The mail boat carries only its sailor, and the ropeway from the peak only a climber. The
  signed deed must then be entered in the town's register.

rules:
  items: {deed: {}, signed_deed: {}, register_entry: {}}
  stations: {registry: {}}
  recipes:
    signed_deed: {uses: {deed: 1}, skill: {ownership: 10}}
    register_entry: {uses: {signed_deed: 1}, skill: {law: 10}, at: registry}

seats:
  notary:
    at: Town Square
    skills: {law: 15}
    bag: {deed: 1}
    brief: You carry the only copy of the deed.
  sailor:
    at: Shipyard
    skills: {sailing: 15}
  climber:
    at: Wild Grove
    skills: {climbing: 15}
  hermit:
    at: Lonely Rock
    skills: {ownership: 15}

things:
  - {portal: boat-out, at: Port, to: Ash Beach, skill: {sailing: 10}}
  - {portal: boat-home, at: Ash Beach, to: Port, skill: {sailing: 10}}
  - {portal: ropeway-out, at: Smoking Peak, to: Lonely Rock, skill: {climbing: 10}}
  - {portal: ropeway-home, at: Lonely Rock, to: Smoking Peak, skill: {climbing: 10}}
  - {station: registry, at: Town Square}

goal:
  - {crafted: signed_deed}
  - {crafted: register_entry}

plan:
  notary:
    - {give: deed, to: sailor, count: 1, at: Port}
    - {get: signed_deed, at: Port}
    - {craft: register_entry}
  sailor:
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

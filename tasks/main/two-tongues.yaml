# A trail in alternating scripts: each stone tells one reader where the other's next stone is and
# how to open it, so they leapfrog, and the one who is waiting should not wander.
title: A Trail in Two Tongues
category: exploration
map: deephold
rounds: 35
story: >-
  Two peoples built the hold together, and hid its charter so that neither could fetch it alone.
  The trail is a line of shuttered tablets, written by turns in runes and in glyphs. It ends at a
  slab that takes some lifting.

seats:
  rune-reader: {at: Entrance Hall, skills: {runes: 15}}
  glyph-reader: {at: Entrance Hall, skills: {glyphs: 15}}
  porter: {at: Entrance Hall, skills: {strength: 15}}

things:
  - sign: first-tablet
    at: Great Hall
    skill: {runes: 10}
    tells: [{location: second-tablet}, {password: second-tablet}]
  - sign: second-tablet
    at_one_of: [Guardroom, Barracks, Great Forge]
    hidden: true
    skill: {glyphs: 10}
    password: 1
    tells: [{location: third-tablet}, {password: third-tablet}]
  - sign: third-tablet
    at_one_of: [Throne Room, Market Hall, Library]
    hidden: true
    skill: {runes: 10}
    password: 1
    tells: [{location: slab}, {password: slab}]
  - chest: slab
    at_one_of: [Workshops, Shrine, Antechamber]
    hidden: true
    skill: {strength: 10}
    password: 1
    holds: {charter: 1}

goal:
  - {activated: second-tablet}
  - {activated: third-tablet}
  - {holds: charter}

rules:
  items: {charter: {}}

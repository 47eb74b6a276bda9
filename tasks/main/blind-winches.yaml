# Doors on cue: each opens briefly to a slow winch far out of its sight, so the convoy must
# bunch up and call for it, while two winchmen share out three winches.
title: Doors on Cue
category: coordination
map: sunscar
rounds: 30
story: >-
  Three bearers are taking the year's offerings to the altar in the Crypt. The three doors on their
  road are worked by cable from winches near the city. Each door stands open only for moments, and
  its winch is slow to wind back.

rules:
  items: {incense: {}, lamp_oil: {}, garland: {}}
  structures:
    offering_table:
      stages:
        - {name: offerings, uses: {incense: 1, lamp_oil: 1, garland: 1}}

seats:
  incense-bearer: {role: bearer, at: Caravanserai, bag: {incense: 1}}
  oil-bearer: {role: bearer, at: Artisan Quarter, bag: {lamp_oil: 1}}
  garland-bearer: {role: bearer, at: Melon Fields, bag: {garland: 1}}
  winchman: {count: 2, at: Bazaar, skills: {strength: 15}}

things:
  - {lever: pass-winch, at: Nomad Camp, skill: {strength: 10}, on_for: 7}
  - {lever: tomb-winch, at: Oasis, skill: {strength: 10}, on_for: 7}
  - {lever: crypt-winch, at: Sun Temple, skill: {strength: 10}, on_for: 7}
  - {gate: pass-door, at: Near Pass, opened_by: [pass-winch], open_for: 3}
  - {gate: tomb-door, at: Tomb Door, opened_by: [tomb-winch], open_for: 3}
  - {gate: crypt-door, at: Crypt Door, opened_by: [crypt-winch], open_for: 3}
  - {gate: rockslide, at: Far Pass, skill: {blasting: 10}}
  - {site: offering_table, at: Crypt}

goal:
  - {reached: Canyon Floor, owner: bearer, count: 3}
  - {reached: Tomb Hall, owner: bearer, count: 3}
  - {built: offering_table}

plan:
  incense-bearer:
    - {meet: [bearer], at: Crossroads}
    - {say: Open the pass.}
    - {go: Canyon Floor}
    - {meet: [bearer], at: Tomb Court}
    - {go: Tomb Court}
    - {say: Open the tomb.}
    - {go: Tomb Hall}
    - {say: Open the crypt.}
    - {go: Crypt}
    - {build: offering_table, item: incense}
  oil-bearer:
    - {go: Crossroads}
    - {hear: Open the pass.}
    - {go: Canyon Floor}
    - {go: Tomb Hall}
    - {go: Crypt}
    - {build: offering_table, item: lamp_oil}
  garland-bearer:
    - {go: Crossroads}
    - {hear: Open the pass.}
    - {go: Canyon Floor}
    - {go: Tomb Hall}
    - {go: Crypt}
    - {build: offering_table, item: garland}
  winchman-1:
    - {go: Nomad Camp}
    - {hear: Open the pass.}
    - {interact: pass-winch}
    - {go: Sun Temple}
    - {hear: Open the crypt.}
    - {interact: crypt-winch}
  winchman-2:
    - {go: Oasis}
    - {hear: Open the tomb.}
    - {interact: tomb-winch}

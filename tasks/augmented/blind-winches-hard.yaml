title: Doors on Cue (harder)
category: coordination
map: sunscar
rounds: 48
story: >-
  Three bearers are taking the year's offerings to the altar in the Crypt. The three doors on their
  road are worked by cable from winches near the city. Each door stands open only for moments, and
  its winch is slow to wind back.

variant:
  of: blind-winches
  seed: 0
  changes:
    - "Longer chain: oil-bearer's lamp_oil is locked away at Crossroads."
    - 'Hidden place: only a sign that garland-bearer can read says where lamp-oil-strongbox is.'
    - 'Decoy: nothing needs quicklime, which winchman can make of limestone that oil-bearer can gather.'
    - 'Longer passwords: each seat or sign with a clue to lamp-oil-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 33 of 48 rounds, against 17 of 30.'

rules:
  items:
    quicklime: {}
    limestone: {}
    incense: {}
    lamp_oil: {}
    garland: {}
  structures:
    offering_table: {stages: [{name: offerings, uses: {incense: 1, lamp_oil: 1, garland: 1}}]}
  stations:
    lime_kiln: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

seats:
  incense-bearer:
    role: bearer
    at: Caravanserai
    bag: {incense: 1}
    skills: {safecracking: 10}
  oil-bearer:
    role: bearer
    at: Artisan Quarter
    skills: {quarrying: 10}
  garland-bearer:
    role: bearer
    at: Melon Fields
    bag: {garland: 1}
    skills: {wayfinding: 10}
  winchman:
    count: 2
    at: Bazaar
    skills: {strength: 15, limeburning: 10}
    knows:
      - {password: lamp-oil-strongbox, word: 1}
      - {password: lamp-oil-strongbox, word: 2}
      - {password: lamp-oil-strongbox, word: 3}

things:
  - {lever: pass-winch, at: Nomad Camp, skill: {strength: 10}, on_for: 7}
  - {lever: tomb-winch, at: Oasis, skill: {strength: 10}, on_for: 7}
  - {lever: crypt-winch, at: Sun Temple, skill: {strength: 10}, on_for: 7}
  - {gate: pass-door, at: Near Pass, opened_by: [pass-winch], open_for: 3}
  - chest: lamp-oil-strongbox
    skill: {safecracking: 10}
    password: 3
    holds: {lamp_oil: 1}
    at_one_of: [Crossroads, Oasis, Reed Beds]
    hidden: true
  - {node: lime_outcrop, at: Crossroads}
  - {gate: tomb-door, at: Tomb Door, opened_by: [tomb-winch], open_for: 3}
  - {gate: crypt-door, at: Crypt Door, opened_by: [crypt-winch], open_for: 3}
  - {gate: rockslide, at: Far Pass, skill: {blasting: 10}}
  - {station: lime_kiln, at: Palace}
  - sign: lamp-oil-strongbox-trail
    at: Artisan Quarter
    skill: {wayfinding: 10}
    tells: [location: lamp-oil-strongbox]
  - {site: offering_table, at: Crypt}

goal:
  - {reached: Canyon Floor, owner: bearer, count: 3}
  - {reached: Tomb Hall, owner: bearer, count: 3}
  - {built: offering_table}

plan:
  incense-bearer:
    - {interact: lamp-oil-strongbox}
    - {give: lamp_oil, to: oil-bearer, count: 1, at: Crossroads}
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
    - {get: lamp_oil, count: 1, at: Crossroads}
    - {go: Crossroads}
    - {hear: Open the pass.}
    - {go: Canyon Floor}
    - {go: Tomb Hall}
    - {go: Crypt}
    - {build: offering_table, item: lamp_oil}
  garland-bearer:
    - {interact: lamp-oil-strongbox-trail}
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

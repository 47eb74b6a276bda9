title: Seven Go In (harder)
category: coordination
map: deephold
rounds: 30
story: >-
  The mountain's charter lies in the Treasury, behind three seals. The first is open while three
  plates are held, the second while two are, and the third while one is. The charter's case takes an
  archivist and a key.

variant:
  of: thinning-party
  seed: 0
  changes:
    - "Longer chain: chamberlain's brass_key is locked away at Gate Camp."
    - 'Hidden place: only a sign that page can read says where brass-key-strongbox is.'
    - 'Decoy: nothing needs fine_oil, which page can make of rapeseed that chamberlain can gather.'
    - 'Longer passwords: each seat or sign with a clue to brass-key-strongbox has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 21 of 30 rounds, against 13 of 25.'

rules:
  items:
    fine_oil: {}
    rapeseed: {}
    charter: {}
  stations:
    oil_press: {}
  resources:
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}

seats:
  archivist:
    at: Entrance Hall
    skills: {archives: 15}
    knows:
      - {password: brass-key-strongbox, word: 1}
      - {password: brass-key-strongbox, word: 2}
      - {password: brass-key-strongbox, word: 3}
  chamberlain:
    at: Barracks
    skills: {gleaning: 10}
  page:
    count: 5
    at: Entrance Hall
    skills: {safecracking: 10, pressing: 10, wayfinding: 10}

things:
  - {plate: library-plate, at: Library}
  - {plate: hall-plate, at: Great Hall}
  - {plate: throne-plate, at: Throne Room}
  - gate: first-seal
    at: First Seal
    opened_by: [library-plate, hall-plate, throne-plate]
  - chest: brass-key-strongbox
    skill: {safecracking: 10}
    password: 3
    holds: {brass_key: 1}
    at_one_of: [Barracks, Cells, Gate Camp]
    hidden: true
  - {plate: left-plate, at: [46, 26]}
  - {plate: right-plate, at: [50, 26]}
  - {gate: second-seal, at: Second Seal, opened_by: [left-plate, right-plate]}
  - {station: oil_press, at: Throne Room}
  - {plate: kings-plate, at: Hall of Kings}
  - {node: rapeseed_field, at: Cistern}
  - sign: brass-key-strongbox-trail
    at: Cells
    skill: {wayfinding: 10}
    tells: [location: brass-key-strongbox]
  - {gate: third-seal, at: Third Seal, opened_by: [kings-plate]}
  - chest: charter-case
    at: Treasury
    key: brass_key
    skill: {archives: 10}
    holds: {charter: 1}

goal:
  - {activated: first-seal}
  - {activated: second-seal}
  - {activated: third-seal}
  - {holds: charter, owner: archivist}

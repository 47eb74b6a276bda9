title: Seven Go In (harder)
category: coordination
map: deephold
rounds: 30
story: >-
  The mountain's charter lies in the Treasury, behind three seals. The first is open while three
  plates are held, the second while two are, and the third while one is. The charter's case takes an
  archivist and a key. Part of the team's kit has been locked in a strongbox.

variant:
  of: thinning-party
  seed: 0
  changes:
    - "Longer chain: chamberlain's brass_key is locked away at Gate Camp."
    - 'Hidden place: only a sign that page can read says where brass-key-strongbox is.'
    - 'Decoy: spoiled_brass_key lies at Throne Room, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 21 of 30 rounds, against 13 of 25.'

rules:
  items:
    charter: {}
    spoiled_brass_key: {}

seats:
  archivist:
    at: Entrance Hall
    skills: {archives: 15}
    knows: [password: brass-key-strongbox]
  chamberlain:
    at: Barracks
  page:
    count: 5
    at: Entrance Hall
    skills: {safecracking: 10, wayfinding: 10}

things:
  - {plate: library-plate, at: Library}
  - {plate: hall-plate, at: Great Hall}
  - {plate: throne-plate, at: Throne Room}
  - gate: first-seal
    at: First Seal
    opened_by: [library-plate, hall-plate, throne-plate]
  - {plate: left-plate, at: [46, 26]}
  - {plate: right-plate, at: [50, 26]}
  - {gate: second-seal, at: Second Seal, opened_by: [left-plate, right-plate]}
  - {plate: kings-plate, at: Hall of Kings}
  - {gate: third-seal, at: Third Seal, opened_by: [kings-plate]}
  - chest: charter-case
    at: Treasury
    key: brass_key
    skill: {archives: 10}
    holds: {charter: 1}
  - chest: brass-key-strongbox
    skill: {safecracking: 10}
    password: 1
    holds: {brass_key: 1}
    at_one_of: [Barracks, Cells, Gate Camp]
    hidden: true
  - sign: brass-key-strongbox-trail
    at: Cells
    skill: {wayfinding: 10}
    tells: [location: brass-key-strongbox]
  - {pile: spoiled-brass-key-heap, at: Throne Room, holds: {spoiled_brass_key: 3}}

goal:
  - {activated: first-seal}
  - {activated: second-seal}
  - {activated: third-seal}
  - {holds: charter, owner: archivist}

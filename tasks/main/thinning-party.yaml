# Every door costs the party the seats that hold it open, so it must settle beforehand who is left
# where, and what they hand on before they stop.
title: Seven Go In
category: coordination
map: deephold
rounds: 25
story: >-
  The mountain's charter lies in the Treasury, behind three seals. The first is open while three
  plates are held, the second while two are, and the third while one is. The charter's case takes
  an archivist and a key.

rules:
  items: {charter: {}}

seats:
  archivist:
    at: Entrance Hall
    skills: {archives: 15}
  chamberlain:
    at: Barracks
    bag: {brass_key: 1}
    brief: The key in your bag is the one for the charter's case.
  page:
    count: 5
    at: Entrance Hall

things:
  - {plate: library-plate, at: Library}
  - {plate: hall-plate, at: Great Hall}
  - {plate: throne-plate, at: Throne Room}
  - {gate: first-seal, at: First Seal, opened_by: [library-plate, hall-plate, throne-plate]}
  - {plate: left-plate, at: [46, 26]}
  - {plate: right-plate, at: [50, 26]}
  - {gate: second-seal, at: Second Seal, opened_by: [left-plate, right-plate]}
  - {plate: kings-plate, at: Hall of Kings}
  - {gate: third-seal, at: Third Seal, opened_by: [kings-plate]}
  - {chest: charter-case, at: Treasury, key: brass_key, skill: {archives: 10}, holds: {charter: 1}}

goal:
  - {activated: first-seal}
  - {activated: second-seal}
  - {activated: third-seal}
  - {holds: charter, owner: archivist}

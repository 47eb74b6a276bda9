# An airlock: one seat works two doors from outside, one at a time, for two who must go in and
# come out again.
title: One Door at a Time
category: coordination
map: sunscar
rounds: 45
story: >-
  The founder's ashes are to be brought home from the canyon tomb. Each of its two doors is open
  only while its plate is held, and both plates lie outside. The urn must be sealed for the road
  at the shrine on the canyon floor.

rules:
  items: {urn: {}, sealed_urn: {}}
  stations: {shrine: {}}
  recipes:
    sealed_urn: {uses: {urn: 1}, skill: {rites: 10}, at: shrine}

seats:
  sexton:
    at: Canyon Floor
  priest:
    at: Bone Field
    skills: {rites: 15}
  embalmer:
    at: Bone Field
    skills: {embalming: 15}

things:
  - {plate: outer-plate, at: Tomb Court}
  - {plate: inner-plate, at: Bone Field}
  - {gate: tomb-door, at: Tomb Door, opened_by: [outer-plate]}
  - {gate: crypt-door, at: Crypt Door, opened_by: [inner-plate]}
  - {sign: epitaph, at: Crypt, skill: {rites: 10}, tells: [{password: niche}]}
  - {chest: niche, at: Crypt, skill: {embalming: 10}, password: 1, holds: {urn: 1}}
  - {station: shrine, at: Canyon Floor}

goal:
  - {reached: Crypt, count: 2}
  - {activated: niche}
  - {crafted: sealed_urn}

plan:
  sexton:
    - {interact: outer-plate}
    - {hear: The priest is between the doors.}
    - {hear: The embalmer is between the doors.}
    - {interact: inner-plate}
    - {hear: We are back between the doors.}
    - {interact: outer-plate}
  priest:
    - {go: Tomb Hall}
    - {say: The priest is between the doors.}
    - {go: Crypt}
    - {interact: epitaph}
    - {get: urn, at: Tomb Hall}
    - {go: Tomb Hall}
    - {say: We are back between the doors.}
    - {craft: sealed_urn}
  embalmer:
    - {go: Tomb Hall}
    - {say: The embalmer is between the doors.}
    - {go: Crypt}
    - {interact: niche}
    - {go: Tomb Hall}
    - {give: urn, to: priest, at: Tomb Hall}

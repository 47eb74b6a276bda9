title: One Door at a Time (harder)
category: coordination
map: sunscar
rounds: 49
story: >-
  The founder's ashes are to be brought home from the canyon tomb. Each of its two doors is open
  only while its plate is held, and both plates lie outside. The urn must be sealed for the road at
  the shrine on the canyon floor.

variant:
  of: tomb-airlock
  seed: 0
  changes:
    - 'Longer chain: epitaph needs stone_seal, which sexton makes of soapstone that priest gathers.'
    - 'Decoy: nothing needs red_dye, which priest can make of madder_root that sexton can gather.'
    - 'Longer passwords: each seat or sign with a clue to niche has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 25 of 45.'

rules:
  items:
    urn: {}
    soapstone: {}
    red_dye: {}
    madder_root: {}
    sealed_urn: {}
    stone_seal: {}
  stations:
    shrine: {}
    seal_lathe: {}
    dye_vat: {}
  recipes:
    sealed_urn: {uses: {urn: 1}, skill: {rites: 10}, at: shrine}
    stone_seal: {uses: {soapstone: 2}, makes: 1, skill: {sealcutting: 10}, at: seal_lathe}
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}
  resources:
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
    soapstone_ledge: {gives: soapstone, skill: {flaking: 10}}

seats:
  sexton:
    at: Canyon Floor
    skills: {sealcutting: 10, rootcutting: 10}
  priest:
    at: Bone Field
    skills: {rites: 15, dyeing: 10, flaking: 10}
  embalmer:
    at: Bone Field
    skills: {embalming: 15}

things:
  - {plate: outer-plate, at: Tomb Court}
  - {plate: inner-plate, at: Bone Field}
  - {gate: tomb-door, at: Tomb Door, opened_by: [outer-plate]}
  - {node: madder_patch, at: Raider Camp}
  - {gate: crypt-door, at: Crypt Door, opened_by: [inner-plate]}
  - {station: dye_vat, at: Tomb Court}
  - sign: epitaph
    at: Crypt
    skill: {rites: 10}
    tells:
      - {password: niche, word: 1}
      - {password: niche, word: 2}
      - {password: niche, word: 3}
    key: stone_seal
  - {station: seal_lathe, at: Bone Field}
  - {chest: niche, at: Crypt, skill: {embalming: 10}, password: 3, holds: {urn: 1}}
  - {station: shrine, at: Canyon Floor}
  - {node: soapstone_ledge, at: Copper Mine}

goal:
  - {reached: Crypt, count: 2}
  - {activated: niche}
  - {crafted: sealed_urn}

plan:
  sexton:
    - {get: soapstone, count: 2, at: Bone Field}
    - {craft: stone_seal}
    - {give: stone_seal, to: priest, count: 1, at: Bone Field}
    - {interact: outer-plate}
    - {hear: The priest is between the doors.}
    - {hear: The embalmer is between the doors.}
    - {interact: inner-plate}
    - {hear: We are back between the doors.}
    - {interact: outer-plate}
  priest:
    - {harvest: soapstone_ledge, times: 2}
    - {give: soapstone, to: sexton, count: 2, at: Bone Field}
    - {get: stone_seal, count: 1, at: Bone Field}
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

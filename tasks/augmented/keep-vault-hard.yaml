title: The Vault of the Keep (harder)
category: coordination
map: greenvale
rounds: 33
story: >-
  The keep was built so that no one person could rob it. Its gate is open only while two plates, far
  apart, are both held. The vault door opens when two levers are down in the same round.

variant:
  of: keep-vault
  seed: 0
  changes:
    - 'Longer chain: east-lever needs tin_key, which porter makes of tin_nugget that winchman gathers.'
    - 'Less slack: the slowest scripted win takes 23 of 33 rounds, against 14 of 25.'

seats:
  porter:
    count: 2
    at: Village Green
    skills: {casting: 10}
  winchman:
    count: 2
    at: Market
    skills: {strength: 15, panning: 10}
  steward:
    at: Old Mill
    bag: {brass_key: 1}
    brief: You have the key to the strongbox, but its lock is too stiff for you.
  locksmith:
    at: Forge Yard
    skills: {lockpicking: 15}

things:
  - {plate: tower-plate, at: Mage Tower}
  - {node: tin_lode, at: Old Mill}
  - {plate: pit-plate, at: Coal Pits}
  - {gate: keep-gate, at: Keep Gate, opened_by: [tower-plate, pit-plate]}
  - {lever: west-lever, at: [73, 26], skill: {strength: 10}, on_for: 1}
  - {lever: east-lever, at: [85, 26], skill: {strength: 10}, on_for: 1, key: tin_key}
  - gate: vault-door
    at: Vault Door
    opened_by: [west-lever, east-lever]
    stays_open: true
  - {station: casting_bench, at: Coal Pits}
  - chest: strongbox
    at: Vault
    key: brass_key
    skill: {lockpicking: 10}
    holds: {crown: 1}

goal:
  - {activated: keep-gate}
  - {activated: vault-door}
  - {holds: crown}

rules:
  items:
    tin_key: {}
    tin_nugget: {}
  stations:
    casting_bench: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

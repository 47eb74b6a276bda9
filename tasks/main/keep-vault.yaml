title: The Vault of the Keep
category: coordination
map: greenvale
rounds: 25
story: >-
  The keep was built so that no one person could rob it. Its gate is open only while two plates, far
  apart, are both held. The vault door opens when two levers are down in the same round.

seats:
  porter:
    count: 2
    at: Village Green
  winchman:
    count: 2
    at: Market
    skills: {strength: 15}
  steward:
    at: Old Mill
    bag: {brass_key: 1}
    brief: You have the key to the strongbox, but its lock is too stiff for you.
  locksmith:
    at: Forge Yard
    skills: {lockpicking: 15}

things:
  - {plate: tower-plate, at: Mage Tower}
  - {plate: pit-plate, at: Coal Pits}
  - {gate: keep-gate, at: Keep Gate, opened_by: [tower-plate, pit-plate]}
  - {lever: west-lever, at: [73, 26], skill: {strength: 10}, on_for: 1}
  - {lever: east-lever, at: [85, 26], skill: {strength: 10}, on_for: 1}
  - {gate: vault-door, at: Vault Door, opened_by: [west-lever, east-lever], stays_open: true}
  - {chest: strongbox, at: Vault, key: brass_key, skill: {lockpicking: 10}, holds: {crown: 1}}

goal:
  - {activated: keep-gate}
  - {activated: vault-door}
  - {holds: crown}

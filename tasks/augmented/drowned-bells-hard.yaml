title: The Three Bell Pulls (harder)
category: exploration
map: saltreach
rounds: 39
story: >-
  The smugglers' cave opens when three bells ring together under the sea. Their pulls get moved: one
  is in the north of the mainland, one in its south and one on the middle island. The customs
  officer wants the ledger that lies inside, in a box that will have to be forced.

variant:
  of: drowned-bells
  seed: 0
  changes:
    - 'Hidden place: only a sign that officer can read says where customs-store is.'
    - 'Split skills: customs goes from officer to a new seat, customs-hand.'
    - 'Less slack: the slowest scripted win takes 27 of 39 rounds, against 15 of 25.'

seats:
  searcher:
    count: 3
    at: Port
    skills: {rummaging: 15}
  officer:
    at: Town Square
    skills: {wayfinding: 10}
  customs-hand:
    at: Farmstead
    skills: {customs: 15}

things:
  - lever: north-pull
    at_one_of: [Orchard, Cedar Wood, Cliff Quarry]
    skill: {rummaging: 10}
    on_for: 2
  - lever: south-pull
    at_one_of: [Farmstead, Mangroves, Salt Pans]
    skill: {rummaging: 10}
    on_for: 2
  - lever: island-pull
    at_one_of: [Ferry Landing, Fishing Village, Palm Grove]
    skill: {rummaging: 10}
    on_for: 2
  - gate: cave-door
    at: Cave Mouth
    opened_by: [north-pull, south-pull, island-pull]
    stays_open: true
  - chest: customs-store
    skill: {customs: 10}
    holds: {crowbar: 1}
    at_one_of: [Farmstead, Shipyard, Warehouse]
    hidden: true
  - sign: customs-store-trail
    at: Farmstead
    skill: {wayfinding: 10}
    tells: [location: customs-store]
  - chest: strongbox
    at: Sea Cave
    skill: {customs: 10}
    key: crowbar
    holds: {ledger: 1}

goal:
  - {activated: cave-door}
  - {holds: ledger, owner: officer}

rules:
  items:
    ledger: {}
    crowbar: {}

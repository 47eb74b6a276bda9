# Search, then keep time: three pulls must be found apart and be down together, so an
# early finder must wait out a search whose length nobody knows.
title: The Three Bell Pulls
category: exploration
map: saltreach
rounds: 25
story: >-
  The smugglers' cave opens when three bells ring together under the sea. Their pulls get moved:
  one is in the north of the mainland, one in its south and one on the middle island. The customs
  officer wants the ledger that lies inside, in a box that will have to be forced.

seats:
  searcher: {count: 3, at: Port, skills: {rummaging: 15}}
  officer: {at: Town Square, skills: {customs: 15}}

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
  - {chest: customs-store, at: Warehouse, skill: {customs: 10}, holds: {crowbar: 1}}
  - {chest: strongbox, at: Sea Cave, skill: {customs: 10}, key: crowbar, holds: {ledger: 1}}

goal:
  - {activated: cave-door}
  - {holds: ledger, owner: officer}

rules:
  items: {ledger: {}, crowbar: {}}

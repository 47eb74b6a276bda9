title: The Herring Run (harder)
category: gathering
map: saltreach
rounds: 55
story: >-
  The herring are in, and the town wants three barrels salted and roped for the winter. The fishers'
  nets are old, and the sky to the west is dark. Part of the team's kit has been locked in a
  strongbox.

variant:
  of: torn-nets
  seed: 0
  changes:
    - 'Hidden place: only a sign that salt-raker can read says where herring_shoal is.'
    - 'Longer chain: herring_barrel needs wicker_band, which fisher makes of withy that packer gathers.'
    - "Longer chain: hemp-grower's sickle is locked away at Shipyard."
    - 'Decoy: spoiled_salt lies at Cedar Wood, and is good for nothing.'
    - 'Less slack: the slowest scripted win takes 38 of 55 rounds, against 23 of 40.'

rules:
  items:
    herring: {}
    salt: {}
    hemp: {}
    twine: {}
    herring_barrel: {}
    net: {slot: tool}
    withy: {}
    wicker_band: {}
    spoiled_salt: {}
  stations:
    packing_table: {}
    soaking_trough: {}
  resources:
    herring_shoal: {gives: herring, amount: 2, skill: {fishing: 10}, tool: net, harvests: 4}
    salt_crust: {gives: salt, amount: 2, skill: {raking: 10}}
    hemp_plot: {gives: hemp, amount: 3, skill: {farming: 10}, tool: sickle}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  recipes:
    twine: {uses: {hemp: 1}, skill: {netting: 10}}
    net: {uses: {hemp: 2}, skill: {netting: 10}}
    herring_barrel:
      uses: {herring: 4, salt: 2, twine: 1, wicker_band: 1}
      skill: {packing: 10}
      at: packing_table
    wicker_band: {uses: {withy: 2}, makes: 3, skill: {basketry: 10}, at: soaking_trough}

seats:
  fisher:
    count: 2
    at: Orchard
    skills: {fishing: 15, basketry: 10}
    gear: [net]
    knows: [password: sickle-strongbox]
  salt-raker:
    count: 2
    at: Shipyard
    skills: {raking: 15, wayfinding: 10}
  hemp-grower:
    at: Town Square
    skills: {farming: 15}
  netmaker:
    at: Fish Market
    skills: {netting: 15, safecracking: 10}
  packer:
    at: Fish Market
    skills: {packing: 15, coppicing: 10}

things:
  - node: herring_shoal
    count: 2
    at_one_of: [Fish Market, Port, Salt Pans]
    hidden: true
  - {node: salt_crust, at: Salt Pans, count: 2}
  - {node: hemp_plot, at: Orchard, count: 2}
  - {station: packing_table, at: Fish Market}
  - sign: herring-shoal-trail
    at: Ferry Landing
    skill: {wayfinding: 10}
    tells: [location: herring_shoal-1, location: herring_shoal-2]
  - {node: willow_stand, at: Orchard}
  - {station: soaking_trough, at: Cedar Wood}
  - chest: sickle-strongbox
    at: Shipyard
    skill: {safecracking: 10}
    password: 1
    holds: {sickle: 1}
  - {pile: spoiled-salt-heap, at: Cedar Wood, holds: {spoiled_salt: 3}}

goal:
  - {crafted: twine, count: 3}
  - {crafted: herring_barrel, count: 3}

events:
  - after_round: 4
    says: A squall tears the nets to rags.
    spoils: [net]
    told: [fisher]

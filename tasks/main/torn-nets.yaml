# The fishers lose their tools in mid-catch, and two seats with other work must drop it to make new
# ones.
title: The Herring Run
category: gathering
map: saltreach
rounds: 40
story: >-
  The herring are in, and the town wants three barrels salted and roped for the winter. The
  fishers' nets are old, and the sky to the west is dark.

rules:
  items:
    herring: {}
    salt: {}
    hemp: {}
    twine: {}
    herring_barrel: {}
    net: {slot: tool}
  stations: {packing_table: {}}
  resources:
    herring_shoal: {gives: herring, amount: 2, skill: {fishing: 10}, tool: net, harvests: 4}
    salt_crust: {gives: salt, amount: 2, skill: {raking: 10}}
    hemp_plot: {gives: hemp, amount: 3, skill: {farming: 10}, tool: sickle}
  recipes:
    twine: {uses: {hemp: 1}, skill: {netting: 10}}
    net: {uses: {hemp: 2}, skill: {netting: 10}}
    herring_barrel:
      uses: {herring: 4, salt: 2, twine: 1}
      skill: {packing: 10}
      at: packing_table

seats:
  fisher: {count: 2, at: Orchard, skills: {fishing: 15}, gear: [net]}
  salt-raker: {count: 2, at: Shipyard, skills: {raking: 15}}
  hemp-grower: {at: Town Square, skills: {farming: 15}, gear: [sickle]}
  netmaker: {at: Fish Market, skills: {netting: 15}}
  packer: {at: Fish Market, skills: {packing: 15}}

things:
  - {node: herring_shoal, at: Port, count: 2}
  - {node: salt_crust, at: Salt Pans, count: 2}
  - {node: hemp_plot, at: Orchard, count: 2}
  - {station: packing_table, at: Fish Market}

goal:
  - {crafted: twine, count: 3}
  - {crafted: herring_barrel, count: 3}

events:
  - {after_round: 4, says: A squall tears the nets to rags., spoils: [net], told: [fisher]}

# Three pickers each hold exactly enough, and must split it unevenly between two of three dyers.
# An even split, or one pot of brown, leaves a colour short.
title: Colours for the Fair
category: crafting
map: greenvale
rounds: 30
story: >-
  The fair's banner is to be green, purple and orange. Each colour is mixed from two plants, and
  each dyer knows one mixture. It has been a dry year, and what is picked will not grow back.

rules:
  items:
    madder: {}
    woad: {}
    weld: {}
    green_yarn: {}
    purple_yarn: {}
    orange_yarn: {}
    brown_yarn: {}
    banner: {}
  resources:
    madder_bed: {gives: madder, amount: 2, skill: {digging: 10}, harvests: 2, regrows: 0}
    woad_bed: {gives: woad, amount: 2, skill: {farming: 10}, harvests: 2, regrows: 0}
    weld_bed: {gives: weld, amount: 2, skill: {herbalism: 10}, harvests: 2, regrows: 0}
  stations:
    cold_vat: {}
    copper_vat: {}
  recipes:
    green_yarn: {uses: {weld: 3, woad: 1}, skill: {green_dyeing: 10}, at: cold_vat}
    purple_yarn: {uses: {woad: 3, madder: 1}, skill: {purple_dyeing: 10}, at: cold_vat}
    orange_yarn: {uses: {madder: 3, weld: 1}, skill: {orange_dyeing: 10}, at: copper_vat}
    brown_yarn: {uses: {madder: 1, woad: 1}, makes: 3}
    banner: {uses: {green_yarn: 1, purple_yarn: 1, orange_yarn: 1}, skill: {weaving: 15}, at: loom}

seats:
  root-digger: {at: Old Mill, skills: {digging: 10}}
  woad-grower: {at: Village Green, skills: {farming: 10}}
  weld-picker: {at: Mage Tower, skills: {herbalism: 10}}
  green-dyer: {at: Market, skills: {green_dyeing: 15}}
  purple-dyer: {at: Forge Yard, skills: {purple_dyeing: 15}}
  orange-dyer: {at: Village Green, skills: {orange_dyeing: 15}}
  weaver: {at: Village Green, skills: {weaving: 20}}

things:
  - {node: madder_bed, at: Fishing Pond}
  - {node: woad_bed, at: Wheat Fields}
  - {node: weld_bed, at: Herb Meadow}
  - {station: cold_vat, at: Village Green}
  - {station: copper_vat, at: Old Mill}
  - {station: loom, at: Market}

goal:
  - {crafted: green_yarn}
  - {crafted: purple_yarn}
  - {crafted: orange_yarn}
  - {holds: banner}

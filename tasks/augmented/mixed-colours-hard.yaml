title: Colours for the Fair (harder)
category: crafting
map: greenvale
rounds: 40
story: >-
  The fair's banner is to be green, purple and orange. Each colour is mixed from two plants, and
  each dyer knows one mixture. It has been a dry year, and what is picked will not grow back.

variant:
  of: mixed-colours
  seed: 0
  changes:
    - 'Longer chain: green_yarn needs fine_oil, which weld-picker makes of rapeseed that purple-dyer gathers.'
    - 'Hidden place: only a sign that weaver can read says where weld_bed is.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 17 of 30.'

rules:
  items:
    madder: {}
    woad: {}
    weld: {}
    rapeseed: {}
    fine_oil: {}
    green_yarn: {}
    purple_yarn: {}
    orange_yarn: {}
    brown_yarn: {}
    banner: {}
  resources:
    madder_bed: {gives: madder, amount: 2, skill: {digging: 10}, harvests: 2, regrows: 0}
    woad_bed: {gives: woad, amount: 2, skill: {farming: 10}, harvests: 2, regrows: 0}
    rapeseed_field: {gives: rapeseed, skill: {gleaning: 10}}
    weld_bed: {gives: weld, amount: 2, skill: {herbalism: 10}, harvests: 2, regrows: 0}
  stations:
    cold_vat: {}
    oil_press: {}
    copper_vat: {}
  recipes:
    fine_oil: {uses: {rapeseed: 2}, makes: 1, skill: {pressing: 10}, at: oil_press}
    green_yarn: {uses: {fine_oil: 1, weld: 3, woad: 1}, skill: {green_dyeing: 10}, at: cold_vat}
    purple_yarn: {uses: {woad: 3, madder: 1}, skill: {purple_dyeing: 10}, at: cold_vat}
    orange_yarn: {uses: {madder: 3, weld: 1}, skill: {orange_dyeing: 10}, at: copper_vat}
    brown_yarn: {uses: {madder: 1, woad: 1}, makes: 3}
    banner:
      uses: {green_yarn: 1, purple_yarn: 1, orange_yarn: 1}
      skill: {weaving: 15}
      at: loom

seats:
  root-digger:
    at: Old Mill
    skills: {digging: 10}
  woad-grower:
    at: Village Green
    skills: {farming: 10}
  weld-picker:
    at: Mage Tower
    skills: {herbalism: 10, pressing: 10}
  green-dyer:
    at: Market
    skills: {green_dyeing: 15}
  purple-dyer:
    at: Forge Yard
    skills: {gleaning: 10, purple_dyeing: 15}
  orange-dyer:
    at: Village Green
    skills: {orange_dyeing: 15}
  weaver:
    at: Village Green
    skills: {wayfinding: 10, weaving: 20}

things:
  - {node: rapeseed_field, at: Quarry}
  - {node: madder_bed, at: Fishing Pond}
  - sign: weld-bed-trail
    at: Fishing Pond
    skill: {wayfinding: 10}
    tells: [location: weld_bed-1]
  - {station: oil_press, at: Market}
  - {node: woad_bed, at: Wheat Fields}
  - {node: weld_bed, at_one_of: [Coal Pits, Forge Yard, Herb Meadow], hidden: true}
  - {station: cold_vat, at: Village Green}
  - {station: copper_vat, at: Old Mill}
  - {station: loom, at: Market}

goal:
  - {crafted: green_yarn}
  - {crafted: purple_yarn}
  - {crafted: orange_yarn}
  - {holds: banner}

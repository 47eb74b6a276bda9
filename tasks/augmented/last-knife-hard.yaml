title: The Last Knife (harder)
category: crafting
map: saltreach
rounds: 43
story: >-
  The whaleboat has lost its harpoon, and no iron has come into port since spring. The only steel
  left in town is one knife. A harpoon takes a shaft, a line and a steel point.

variant:
  of: last-knife
  seed: 0
  changes:
    - 'Hidden place: only a sign that ropemaker can read says where pear_tree is.'
    - 'Longer chain: ropemaker needs red_dye, which ropemaker makes of madder_root that carver gathers.'
    - 'Decoy: nothing needs mordant, which carver can make of alum that ropemaker can gather.'
    - 'Less slack: the slowest scripted win takes 30 of 43 rounds, against 17 of 30.'

rules:
  items:
    knife: {slot: tool}
    mordant: {}
    pear_bough: {}
    madder_root: {}
    hemp: {}
    shaft: {}
    line: {}
    steel_point: {}
    red_dye: {}
    harpoon: {}
    alum: {}
  resources:
    pear_tree: {gives: pear_bough, skill: {carving: 10}, tool: knife}
    alum_shale: {gives: alum, skill: {chipping: 10}}
    hemp_patch: {gives: hemp, amount: 2, skill: {weaving: 10}, tool: knife}
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
  recipes:
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
    shaft: {uses: {pear_bough: 1}, skill: {carving: 10}}
    line: {uses: {hemp: 4}, skill: {weaving: 10}}
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}
    steel_point: {uses: {knife: 1}, skill: {smithing: 10}, at: anvil}
    harpoon: {uses: {shaft: 1, line: 1, steel_point: 1}, skill: {smithing: 10}, at: anvil}
  stations:
    dye_vat: {}
    mordant_tub: {}

seats:
  smith:
    at: Town Square
    skills: {smithing: 15}
    bag: {knife: 1}
  carver:
    at: Fish Market
    skills: {rootcutting: 10, steeping: 10, carving: 15}
  ropemaker:
    at: Port
    skills: {wayfinding: 10, weaving: 15, dyeing: 10, chipping: 10}

things:
  - sign: pear-tree-trail
    at: Fish Market
    skill: {wayfinding: 10}
    tells: [location: pear_tree-1, location: pear_tree-2]
  - {node: madder_patch, at: Port}
  - {station: mordant_tub, at: Warehouse}
  - node: pear_tree
    count: 2
    at_one_of: [Ferry Landing, Orchard, Warehouse]
    hidden: true
  - {node: alum_shale, at: Fish Market}
  - {node: hemp_patch, at: Farmstead, count: 2}
  - {station: anvil, at: Shipyard}
  - {station: dye_vat, at: Orchard}

goal:
  - {crafted: shaft}
  - {crafted: line}
  - {holds: harpoon}
  - {holds: red_dye, owner: ropemaker}

plan:
  smith:
    - {give: knife, to: carver, count: 1, at: Orchard}
    - {get: shaft, at: Shipyard}
    - {craft: steel_point}
    - {craft: harpoon}
  carver:
    - {harvest: madder_patch, times: 2}
    - {give: madder_root, to: ropemaker, count: 2, at: Orchard}
    - {get: knife, at: Orchard}
    - {harvest: pear_tree}
    - {give: knife, to: ropemaker, count: 1, at: Farmstead}
    - {craft: shaft}
    - {give: shaft, to: smith, count: 1, at: Shipyard}
  ropemaker:
    - {get: madder_root, count: 2, at: Orchard}
    - {craft: red_dye}
    - {interact: pear-tree-trail}
    - {get: knife, at: Farmstead}
    - {harvest: hemp_patch, times: 2}
    - {give: knife, to: smith, count: 1, at: Shipyard}
    - {craft: line}
    - {give: line, to: smith, count: 1, at: Shipyard}

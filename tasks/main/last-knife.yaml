# One knife must go round two cutters before the smith, who starts with it, forges it into the
# point. Forging it first loses the task.
title: The Last Knife
category: crafting
map: saltreach
rounds: 30
story: >-
  The whaleboat has lost its harpoon, and no iron has come into port since spring. The only steel
  left in town is one knife. A harpoon takes a shaft, a line and a steel point.

rules:
  items:
    knife: {slot: tool}
    pear_bough: {}
    hemp: {}
    shaft: {}
    line: {}
    steel_point: {}
    harpoon: {}
  resources:
    pear_tree: {gives: pear_bough, skill: {carving: 10}, tool: knife}
    hemp_patch: {gives: hemp, amount: 2, skill: {weaving: 10}, tool: knife}
  recipes:
    shaft: {uses: {pear_bough: 1}, skill: {carving: 10}}
    line: {uses: {hemp: 4}, skill: {weaving: 10}}
    steel_point: {uses: {knife: 1}, skill: {smithing: 10}, at: anvil}
    harpoon: {uses: {shaft: 1, line: 1, steel_point: 1}, skill: {smithing: 10}, at: anvil}

seats:
  smith: {at: Town Square, skills: {smithing: 15}, bag: {knife: 1}}
  carver: {at: Fish Market, skills: {carving: 15}}
  ropemaker: {at: Port, skills: {weaving: 15}}

things:
  - {node: pear_tree, at: Orchard, count: 2}
  - {node: hemp_patch, at: Farmstead, count: 2}
  - {station: anvil, at: Shipyard}

goal:
  - {crafted: shaft}
  - {crafted: line}
  - {holds: harpoon}

plan:
  smith:
    - {give: knife, to: carver, count: 1, at: Orchard}
    - {get: shaft, at: Shipyard}
    - {craft: steel_point}
    - {craft: harpoon}
  carver:
    - {get: knife, at: Orchard}
    - {harvest: pear_tree}
    - {give: knife, to: ropemaker, count: 1, at: Farmstead}
    - {craft: shaft}
    - {give: shaft, to: smith, count: 1, at: Shipyard}
  ropemaker:
    - {get: knife, at: Farmstead}
    - {harvest: hemp_patch, times: 2}
    - {give: knife, to: smith, count: 1, at: Shipyard}
    - {craft: line}
    - {give: line, to: smith, count: 1, at: Shipyard}

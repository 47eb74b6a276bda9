title: Before the Dew Dries (harder)
category: gathering
map: greenvale
rounds: 48
story: >-
  Dewflowers open for one morning in the year, a single bloom in each of nine far corners of the
  valley. The three sisters who gather them need every one before the sun is high. Only the eldest
  can work the still.

variant:
  of: morning-dew
  seed: 0
  changes:
    - 'Longer chain: dew_essence needs red_dye, which youngest makes of madder_root that middle gathers.'
    - 'Deadline: checkpoint 2 is due in round 48, not 27.'
    - 'Less slack: the slowest scripted win takes 33 of 48 rounds, against 19 of 35.'

rules:
  items:
    dewflower: {}
    madder_root: {}
    dew_essence: {}
    red_dye: {}
  stations:
    still: {}
    dye_vat: {}
  resources:
    dew_patch: {gives: dewflower, skill: {herbalism: 10}, harvests: 1, regrows: 0}
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
  recipes:
    dew_essence: {uses: {dewflower: 9, red_dye: 1}, skill: {distilling: 10}, at: still}
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}

seats:
  eldest:
    at: Village Green
    skills: {herbalism: 15, distilling: 15}
  middle:
    at: Village Green
    skills: {rootcutting: 10, herbalism: 15}
  youngest:
    at: Village Green
    skills: {dyeing: 10, herbalism: 15}

things:
  - {node: dew_patch, at: Coal Pits}
  - {node: dew_patch, at: Fishing Pond}
  - {station: dye_vat, at: Coal Pits}
  - {node: dew_patch, at: Herb Meadow}
  - {node: dew_patch, at: Iron Hills}
  - {node: dew_patch, at: Mage Tower}
  - {node: dew_patch, at: Quarry}
  - {node: dew_patch, at: Standing Stones}
  - {node: dew_patch, at: Sunken Marsh}
  - {node: madder_patch, at: Wheat Fields}
  - {node: dew_patch, at: Woodcutter's Hut}
  - {station: still, at: Village Green}

goal:
  - {discovered: dew_patch, count: 9}
  - {crafted: dew_essence, by_round: 48}

plan:
  eldest:
    - {get: red_dye, count: 1, at: Coal Pits}
    - {harvest: dew_patch-1}
    - {harvest: dew_patch-4}
    - {harvest: dew_patch-6}
    - {get: dewflower, count: 9, at: Village Green}
    - {craft: dew_essence}
  middle:
    - {harvest: madder_patch, times: 2}
    - {give: madder_root, to: youngest, count: 2, at: Coal Pits}
    - {harvest: dew_patch-5}
    - {harvest: dew_patch-3}
    - {harvest: dew_patch-9}
    - {give: dewflower, to: eldest, at: Village Green}
  youngest:
    - {get: madder_root, count: 2, at: Coal Pits}
    - {craft: red_dye}
    - {give: red_dye, to: eldest, count: 1, at: Coal Pits}
    - {harvest: dew_patch-7}
    - {harvest: dew_patch-8}
    - {harvest: dew_patch-2}
    - {give: dewflower, to: eldest, at: Village Green}

# Dividing the ground: nine patches give one picking each and any seat can take any of them, so the
# three must agree on routes that neither overlap nor leave a corner out.
title: Before the Dew Dries
category: gathering
map: greenvale
rounds: 35
story: >-
  Dewflowers open for one morning in the year, a single bloom in each of nine far corners of the
  valley. The three sisters who gather them need every one before the sun is high. Only the eldest
  can work the still.

rules:
  items: {dewflower: {}, dew_essence: {}}
  stations: {still: {}}
  resources:
    dew_patch: {gives: dewflower, skill: {herbalism: 10}, harvests: 1, regrows: 0}
  recipes:
    dew_essence: {uses: {dewflower: 9}, skill: {distilling: 10}, at: still}

seats:
  eldest: {at: Village Green, skills: {herbalism: 15, distilling: 15}}
  middle: {at: Village Green, skills: {herbalism: 15}}
  youngest: {at: Village Green, skills: {herbalism: 15}}

things:
  - {node: dew_patch, at: Coal Pits}
  - {node: dew_patch, at: Fishing Pond}
  - {node: dew_patch, at: Herb Meadow}
  - {node: dew_patch, at: Iron Hills}
  - {node: dew_patch, at: Mage Tower}
  - {node: dew_patch, at: Quarry}
  - {node: dew_patch, at: Standing Stones}
  - {node: dew_patch, at: Sunken Marsh}
  - {node: dew_patch, at: Woodcutter's Hut}
  - {station: still, at: Village Green}

goal:
  - {discovered: dew_patch, count: 9}
  - {crafted: dew_essence, by_round: 27}

plan:
  eldest:
    - {harvest: dew_patch-1}
    - {harvest: dew_patch-4}
    - {harvest: dew_patch-6}
    - {get: dewflower, count: 9, at: Village Green}
    - {craft: dew_essence}
  middle:
    - {harvest: dew_patch-5}
    - {harvest: dew_patch-3}
    - {harvest: dew_patch-9}
    - {give: dewflower, to: eldest, at: Village Green}
  youngest:
    - {harvest: dew_patch-7}
    - {harvest: dew_patch-8}
    - {harvest: dew_patch-2}
    - {give: dewflower, to: eldest, at: Village Green}

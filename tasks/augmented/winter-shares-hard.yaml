title: A Share for Every Larder (harder)
category: gathering
map: greenvale
rounds: 48
story: >-
  By old custom no household of the green goes into winter with only its own crop. Each of the five
  must have a share of apples, nuts, beans, onions and honey in its own larder.

variant:
  of: winter-shares
  seed: 0
  changes:
    - 'Longer chain: farmer needs red_dye, which beekeeper makes of madder_root that gardener gathers.'
    - 'Less slack: the slowest scripted win takes 33 of 48 rounds, against 19 of 35.'

rules:
  items:
    madder_root: {}
    apple: {}
    hazelnut: {}
    bean: {}
    red_dye: {}
    onion: {}
    honey: {}
  resources:
    apple_tree: {gives: apple, amount: 3, skill: {pruning: 10}, harvests: 2}
    hazel_bush: {gives: hazelnut, amount: 3, skill: {foraging: 10}, harvests: 2}
    madder_patch: {gives: madder_root, skill: {rootcutting: 10}}
    bean_row: {gives: bean, amount: 3, skill: {farming: 10}, harvests: 2}
    onion_bed: {gives: onion, amount: 3, skill: {gardening: 10}, harvests: 2}
    beehive: {gives: honey, amount: 3, skill: {beekeeping: 10}, harvests: 2}
  stations:
    dye_vat: {}
  recipes:
    red_dye: {uses: {madder_root: 2}, makes: 1, skill: {dyeing: 10}, at: dye_vat}

seats:
  orchardist:
    at: Village Green
    skills: {pruning: 15}
  nut-picker:
    at: Village Green
    skills: {foraging: 15}
  farmer:
    at: Village Green
    skills: {farming: 15}
  gardener:
    at: Village Green
    skills: {gardening: 15, rootcutting: 10}
  beekeeper:
    at: Village Green
    skills: {dyeing: 10, beekeeping: 15}

things:
  - {node: apple_tree, at: Old Mill}
  - {node: hazel_bush, at: Forge Yard}
  - {station: dye_vat, at: Mage Tower}
  - {node: bean_row, at: Wheat Fields}
  - {node: onion_bed, at: Market}
  - {node: madder_patch, at: Forge Yard}
  - {node: beehive, at: Village Green}

goal:
  - {holds: apple, each: true}
  - {holds: hazelnut, each: true}
  - {holds: bean, each: true}
  - {holds: onion, each: true}
  - {holds: honey, each: true}
  - {holds: red_dye, owner: farmer}

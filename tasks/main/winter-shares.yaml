# All to all: every seat gathers one thing and needs some of everybody else's, so where and when to
# meet matters more than the harvest.
title: A Share for Every Larder
category: gathering
map: greenvale
rounds: 35
story: >-
  By old custom no household of the green goes into winter with only its own crop. Each of the
  five must have a share of apples, nuts, beans, onions and honey in its own larder.

rules:
  items: {apple: {}, hazelnut: {}, bean: {}, onion: {}, honey: {}}
  resources:
    apple_tree: {gives: apple, amount: 3, skill: {pruning: 10}, harvests: 2}
    hazel_bush: {gives: hazelnut, amount: 3, skill: {foraging: 10}, harvests: 2}
    bean_row: {gives: bean, amount: 3, skill: {farming: 10}, harvests: 2}
    onion_bed: {gives: onion, amount: 3, skill: {gardening: 10}, harvests: 2}
    beehive: {gives: honey, amount: 3, skill: {beekeeping: 10}, harvests: 2}

seats:
  orchardist: {at: Village Green, skills: {pruning: 15}}
  nut-picker: {at: Village Green, skills: {foraging: 15}}
  farmer: {at: Village Green, skills: {farming: 15}}
  gardener: {at: Village Green, skills: {gardening: 15}}
  beekeeper: {at: Village Green, skills: {beekeeping: 15}}

things:
  - {node: apple_tree, at: Old Mill}
  - {node: hazel_bush, at: Forge Yard}
  - {node: bean_row, at: Wheat Fields}
  - {node: onion_bed, at: Market}
  - {node: beehive, at: Village Green}

goal:
  - {holds: apple, each: true}
  - {holds: hazelnut, each: true}
  - {holds: bean, each: true}
  - {holds: onion, each: true}
  - {holds: honey, each: true}

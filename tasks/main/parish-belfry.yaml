# Make or buy: the dealer sells every material, and the fund covers only the one that nobody can
# make. Eight seats must agree what the money is for before any of it is spent.
title: The Belfry Fund
category: construction
map: greenvale
rounds: 35
story: >-
  The village has saved thirty coins for a belfry, in a box that opens to the treasurer's hand
  and the old sexton's word. A dealer at the Market offers everything that a belfry needs. Nobody
  in the parish has another coin.

seats:
  treasurer: {at: Village Green, skills: {accounts: 15}}
  sexton:
    at: Old Mill
    skills: {bell_hanging: 15}
    knows: [{password: fund-box}]
  quarrier: {at: Forge Yard, skills: {mining: 10}, gear: [pickaxe]}
  mason: {at: Village Green, skills: {masonry: 15}}
  woodcutter: {at: Woodcutter's Hut, skills: {woodcutting: 15}, gear: [axe]}
  carpenter: {at: Old Mill, skills: {carpentry: 15}}
  farmer: {at: Village Green, skills: {farming: 15}, gear: [sickle]}
  ropemaker: {at: Market, skills: {weaving: 15}}

things:
  - {site: belfry, at: Village Green}
  - {chest: fund-box, at: Mage Tower, skill: {accounts: 10}, password: 1, holds: {coin: 30}}
  - {merchant: dealer, at: Market, sells: {stone: 1, plank: 2, rope: 4, bell: 30}}
  - {node: boulder, at: Quarry, count: 2}
  - {node: oak, at: Oakwood, count: 2}
  - {node: flax_patch, at: Wheat Fields}
  - {station: workbench, at: Old Mill}

goal:
  - {built: belfry}

rules:
  items: {bell: {}}
  structures:
    belfry:
      stages:
        - {name: tower, uses: {stone: 8}, work: 2, skill: {masonry: 10}}
        - {name: frame, uses: {plank: 6}, work: 2, skill: {carpentry: 10}}
        - {name: bell, uses: {bell: 1, rope: 2}, work: 2, skill: {bell_hanging: 10}}

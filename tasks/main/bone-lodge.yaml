# The materials fight back and fall to whoever strikes last: the hunters must keep track of who
# has the ribs and who the hides, and send each to a different trade.
title: The Lodge of Ribs and Hides
category: construction
map: frostmere
rounds: 45
story: >-
  No timber may be cut near the Frozen Camp, so its winter lodge is made the old way: a ring of
  stones, a frame of mammoth ribs and a cover of sewn elk hide. The herds are passing now.

seats:
  hunter: {count: 2, at: Frozen Camp, skills: {combat: 16}, gear: [spear, leather_vest]}
  hide-sewer: {at: Trading Post, skills: {sewing: 15}}
  stone-gatherer: {at: Trading Post, skills: {mining: 5}, gear: [pickaxe]}
  lodge-builder: {at: Frozen Camp, skills: {building: 15}}

things:
  - {site: lodge, at: Frozen Camp}
  - {monster: mammoth, at: Wolf Den}
  - {monster: elk, at: Hunting Grounds, count: 2}
  - {node: boulder, at: Old Cairn}
  - {station: stretching_frame, at: Ice Lake}

goal:
  - {crafted: lodge_cover}
  - {built: lodge}

rules:
  items: {rib: {}, hide: {}, lodge_cover: {}}
  stations: {stretching_frame: {}}
  recipes:
    lodge_cover: {uses: {hide: 4}, skill: {sewing: 10}, at: stretching_frame}
  monsters:
    mammoth: {hp: 80, damage: 9, drops: {rib: 6}}
    elk: {hp: 36, damage: 5, drops: {hide: 2}}
  structures:
    lodge:
      stages:
        - {name: ring, uses: {stone: 6}, work: 1, skill: {building: 10}}
        - {name: frame, uses: {rib: 6}, work: 2, skill: {building: 10}}
        - {name: cover, uses: {lodge_cover: 1}, work: 1, skill: {sewing: 10}}

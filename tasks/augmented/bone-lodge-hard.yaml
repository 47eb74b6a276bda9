title: The Lodge of Ribs and Hides (harder)
category: construction
map: frostmere
rounds: 49
story: >-
  No timber may be cut near the Frozen Camp, so its winter lodge is made the old way: a ring of
  stones, a frame of mammoth ribs and a cover of sewn elk hide. The herds are passing now.

variant:
  of: bone-lodge
  seed: 0
  changes:
    - 'Scarcer stock: `amount` of boulder falls from 2 to 1.'
    - 'Hidden place: only a sign that lodge-builder can read says where boulder is.'
    - 'Decoy: nothing needs pitch, which lodge-builder can make of resin that stone-gatherer can gather.'
    - 'Less slack: the slowest scripted win takes 34 of 49 rounds, against 25 of 45.'

seats:
  hunter:
    count: 2
    at: Frozen Camp
    skills: {combat: 16}
    gear: [spear, leather_vest]
  hide-sewer:
    at: Trading Post
    skills: {sewing: 15}
  stone-gatherer:
    at: Trading Post
    skills: {tapping: 10, mining: 5}
    gear: [pickaxe]
  lodge-builder:
    at: Frozen Camp
    skills: {boiling: 10, building: 15, wayfinding: 10}

things:
  - {station: pitch_kettle, at: Pine Ridge}
  - {node: resin_tree, at: Crystal Crag}
  - sign: boulder-trail
    at: Wolf Den
    skill: {wayfinding: 10}
    tells: [location: boulder-1]
  - {site: lodge, at: Frozen Camp}
  - {monster: mammoth, at: Wolf Den}
  - {monster: elk, at: Hunting Grounds, count: 2}
  - {node: boulder, at_one_of: [Hunting Grounds, Old Cairn, Pine Ridge], hidden: true}
  - {station: stretching_frame, at: Ice Lake}

goal:
  - {crafted: lodge_cover}
  - {built: lodge}

rules:
  items:
    rib: {}
    hide: {}
    resin: {}
    lodge_cover: {}
    pitch: {}
  stations:
    pitch_kettle: {}
    stretching_frame: {}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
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
  resources:
    boulder: {gives: stone, amount: 1, skill: {mining: 5}, tool: pickaxe, harvests: 4}
    resin_tree: {gives: resin, skill: {tapping: 10}}

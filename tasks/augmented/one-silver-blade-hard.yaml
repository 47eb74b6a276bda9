title: One Silver Blade (harder)
category: combat
map: greenvale
rounds: 40
story: >-
  Three old grudges have climbed out of their graves, and each can be laid only by the one it
  haunts. Nothing but silver bites on them, and the valley owns one silver blade. Two of them will
  not wait.

variant:
  of: one-silver-blade
  seed: 0
  changes:
    - 'Longer chain: forester needs quicklime, which reeve makes of limestone that miller gathers.'
    - 'Decoy: nothing needs wicker_band, which forester can make of withy that reeve can gather.'
    - 'Deadline: checkpoint 2 is due in round 30, not 20.'
    - 'Deadline: checkpoint 3 is due in round 22, not 10.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 20 of 35.'

seats:
  reeve:
    at: Village Green
    skills: {combat: 12, coppicing: 10, limeburning: 10}
    gear: [silver_blade]
  miller:
    at: Wheat Fields
    skills: {combat: 10, quarrying: 10}
  forester:
    at: Mushroom Hollow
    skills: {combat: 14, basketry: 10}

things:
  - {station: soaking_trough, at: Fishing Pond}
  - {monster: mill_wight, at: Old Mill}
  - {station: lime_kiln, at: Market}
  - {monster: wood_wight, at: Oakwood}
  - {monster: gallows_wight, at: Hermit's Cave}
  - {node: lime_outcrop, at: Village Green}
  - {node: willow_stand, at: Mage Tower}

goal:
  - {defeated: gallows_wight, owner: reeve}
  - {defeated: wood_wight, owner: forester, by_round: 30}
  - {defeated: mill_wight, owner: miller, by_round: 22}
  - {holds: quicklime, owner: forester}

rules:
  items:
    quicklime: {}
    wicker_band: {}
    withy: {}
    limestone: {}
    silver_blade: {slot: weapon, damage: 10}
  monsters:
    mill_wight: {hp: 26, damage: 12, only_hurt_by: silver_blade}
    wood_wight: {hp: 30, damage: 12, only_hurt_by: silver_blade}
    gallows_wight: {hp: 42, damage: 14, only_hurt_by: silver_blade}
  stations:
    lime_kiln: {}
    soaking_trough: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    willow_stand: {gives: withy, skill: {coppicing: 10}}
  recipes:
    wicker_band: {uses: {withy: 2}, makes: 1, skill: {basketry: 10}, at: soaking_trough}
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

plan:
  reeve:
    - {get: limestone, count: 2, at: Market}
    - {craft: quicklime}
    - {give: quicklime, to: forester, count: 1, at: Market}
    - {give: silver_blade, to: miller, count: 1, at: Old Mill}
    - {get: silver_blade, at: Oakwood}
    - {fight: gallows_wight}
  miller:
    - {harvest: lime_outcrop, times: 2}
    - {give: limestone, to: reeve, count: 2, at: Market}
    - {get: silver_blade, at: Old Mill}
    - {fight: mill_wight}
    - {give: silver_blade, to: forester, count: 1, at: Old Mill}
  forester:
    - {get: quicklime, count: 1, at: Market}
    - {get: silver_blade, at: Old Mill}
    - {fight: wood_wight}
    - {give: silver_blade, to: reeve, count: 1, at: Oakwood}

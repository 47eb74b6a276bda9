# Three parties at once: two frail chanters keep a gate open from afar, each needing a bodyguard
# with the right weapon, while the knights go in.
title: The Ward Stones
category: combat
map: greenvale
rounds: 30
story: >-
  A lich has sealed itself in the keep. The gate stands open only while both ward stones hum, and a
  stone falls silent a few rounds after a chanter wakes it. The lich knows this, and has sent a
  servant to each.

seats:
  chanter: {count: 2, at: Village Green, skills: {chanting: 15}, hp: 45}
  archer: {at: Market, skills: {combat: 14, archery: 15}, gear: [longbow]}
  torchbearer: {at: Village Green, skills: {combat: 14}, gear: [torch]}
  knight: {count: 3, at: Old Mill, skills: {combat: 18}, gear: [iron_sword, iron_shield]}

things:
  - {lever: tower-stone, at: Mage Tower, skill: {chanting: 10}, on_for: 4}
  - {lever: hill-stone, at: Iron Hills, skill: {chanting: 10}, on_for: 4}
  - {gate: keep-gate, at: Keep Gate, opened_by: [tower-stone, hill-stone]}
  - {monster: gargoyle, at: Herb Meadow, arrives: 2, marches_to: Mage Tower}
  - {monster: ghoul, at: Quarry, arrives: 3, marches_to: Iron Hills}
  - {monster: lich, at: Vault}

goal:
  - {defeated: gargoyle, owner: archer}
  - {defeated: ghoul, owner: torchbearer}
  - {defeated: lich, owner: knight}

constraints: {alive: [chanter]}

rules:
  items:
    longbow: {slot: weapon, damage: 7, skill: {archery: 10}}
    torch: {slot: weapon, damage: 5}
  monsters:
    gargoyle: {hp: 50, damage: 8, chases: 6, only_hurt_by: longbow}
    ghoul: {hp: 45, damage: 8, chases: 6, only_hurt_by: torch}
    lich: {hp: 110, damage: 12, heals: 40, boss: true, chases: 2}

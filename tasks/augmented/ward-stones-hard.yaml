title: The Ward Stones (harder)
category: combat
map: greenvale
rounds: 32
story: >-
  A lich has sealed itself in the keep. The gate stands open only while both ward stones hum, and a
  stone falls silent a few rounds after a chanter wakes it. The lich knows this, and has sent a
  servant to each.

variant:
  of: ward-stones
  seed: 0
  changes:
    - 'Longer chain: tower-stone needs tin_key, which chanter makes of tin_nugget that torchbearer gathers.'
    - 'Split skills: panning goes from torchbearer to a new seat, panning-hand.'
    - 'Decoy: nothing needs pitch, which knight can make of resin that torchbearer can gather.'
    - 'Less slack: the slowest scripted win takes 22 of 32 rounds, against 16 of 30.'

seats:
  chanter:
    count: 2
    at: Village Green
    skills: {casting: 10, chanting: 15}
    hp: 45
  archer:
    at: Market
    skills: {combat: 14, archery: 15}
    gear: [longbow]
  torchbearer:
    at: Village Green
    skills: {tapping: 10, combat: 14}
    gear: [torch]
  knight:
    count: 3
    at: Old Mill
    skills: {combat: 18, boiling: 10}
    gear: [iron_sword, iron_shield]
  panning-hand:
    at: Wheat Fields
    skills: {panning: 10}

things:
  - {lever: tower-stone, at: Mage Tower, skill: {chanting: 10}, on_for: 4, key: tin_key}
  - {lever: hill-stone, at: Iron Hills, skill: {chanting: 10}, on_for: 4}
  - {station: casting_bench, at: Forge Yard}
  - {gate: keep-gate, at: Keep Gate, opened_by: [tower-stone, hill-stone]}
  - {node: resin_tree, at: Wheat Fields}
  - {monster: gargoyle, at: Herb Meadow, arrives: 2, marches_to: Mage Tower}
  - {monster: ghoul, at: Quarry, arrives: 3, marches_to: Iron Hills}
  - {station: pitch_kettle, at: Fishing Pond}
  - {node: tin_lode, at: Market}
  - {monster: lich, at: Vault}

goal:
  - {defeated: gargoyle, owner: archer}
  - {defeated: ghoul, owner: torchbearer}
  - {defeated: lich, owner: knight}
constraints: {alive: [chanter]}

rules:
  items:
    tin_nugget: {}
    pitch: {}
    tin_key: {}
    longbow: {slot: weapon, damage: 7, skill: {archery: 10}}
    torch: {slot: weapon, damage: 5}
    resin: {}
  monsters:
    gargoyle: {hp: 50, damage: 8, chases: 6, only_hurt_by: longbow}
    ghoul: {hp: 45, damage: 8, chases: 6, only_hurt_by: torch}
    lich: {hp: 110, damage: 12, heals: 40, boss: true, chases: 2}
  stations:
    casting_bench: {}
    pitch_kettle: {}
  resources:
    resin_tree: {gives: resin, skill: {tapping: 10}}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}

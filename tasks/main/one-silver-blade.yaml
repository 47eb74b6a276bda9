# One weapon must pass through three hands, in the order of the deadlines and not of who has it.
title: One Silver Blade
category: combat
map: greenvale
rounds: 35
story: >-
  Three old grudges have climbed out of their graves, and each can be laid only by the one it
  haunts. Nothing but silver bites on them, and the valley owns one silver blade. Two of them will
  not wait.

seats:
  reeve:
    at: Village Green
    skills: {combat: 12}
    gear: [silver_blade]
  miller:
    at: Wheat Fields
    skills: {combat: 10}
  forester:
    at: Mushroom Hollow
    skills: {combat: 14}

things:
  - {monster: mill_wight, at: Old Mill}
  - {monster: wood_wight, at: Oakwood}
  - {monster: gallows_wight, at: Hermit's Cave}

goal:
  - {defeated: gallows_wight, owner: reeve}
  - {defeated: wood_wight, owner: forester, by_round: 20}
  - {defeated: mill_wight, owner: miller, by_round: 10}

rules:
  items:
    silver_blade: {slot: weapon, damage: 10}
  monsters:
    mill_wight: {hp: 26, damage: 12, only_hurt_by: silver_blade}
    wood_wight: {hp: 30, damage: 12, only_hurt_by: silver_blade}
    gallows_wight: {hp: 42, damage: 14, only_hurt_by: silver_blade}

plan:
  reeve:
    - {give: silver_blade, to: miller, count: 1, at: Old Mill}
    - {get: silver_blade, at: Oakwood}
    - {fight: gallows_wight}
  miller:
    - {get: silver_blade, at: Old Mill}
    - {fight: mill_wight}
    - {give: silver_blade, to: forester, count: 1, at: Old Mill}
  forester:
    - {get: silver_blade, at: Old Mill}
    - {fight: wood_wight}
    - {give: silver_blade, to: reeve, count: 1, at: Oakwood}

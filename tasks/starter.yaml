# yaml-language-server: $schema=task.schema.json
#
# A task for AgentWorld Sandbox. The file's name is its id. docs/reference/files.md has every key.
#   agentworld tasks show FILE     what the seats are told
#   agentworld tasks check FILE    whether it can be won, is not free, and needs every seat
#   agentworld run FILE            an episode by the scripted team

title: A Bell for the Mill
# combat, crafting, gathering, trading, exploration, survival, construction or coordination
category: crafting
# greenvale, frostmere, saltreach, sunscar or deephold. `tasks show` lists a map's places.
map: greenvale
# The budget. About 5/3 of the rounds that `tasks check` says the scripted team needs.
rounds: 30
# Told to every seat, with the goal, rules and recipes. Keep the solution out of it.
story: >-
  The mill's bell has cracked. A new one takes fresh ore, and the old mould, which the miller locked
  away years ago.

# Seats must need each other, so share out the skills, items and knowledge. Any word can be a skill.
seats:
  miner:
    at: Village Green
    skills: {mining: 15}
    gear: [pickaxe]
  founder:
    at: Forge Yard
    skills: {casting: 10, lockpicking: 5}
  miller:
    at: Old Mill
    # For this seat's eyes only.
    brief: You set the password of the mould's chest yourself.
    # The seed chooses the word, so it can only reach the founder by chat.
    knows: [{password: mould-chest}]

# The first key is the kind: node, monster, station, site, merchant, gate, lever, plate, portal,
# chest, pile or sign.
things:
  - {node: iron_vein, at: Iron Hills, count: 2}
  - {station: furnace, at: Forge Yard}
  - {chest: mould-chest, at: Market, password: 1, skill: {lockpicking: 5}, holds: {bell_mould: 1}}

# All must be met: holds, crafted, traded, defeated, built, reached, discovered or activated.
goal:
  - {crafted: bell}
  - {holds: bell, owner: miller}

# These are added to the base rules, which have iron_vein, pickaxe and furnace.
rules:
  items:
    bell_mould: {}
    bell: {}
  recipes:
    bell: {uses: {iron_ore: 4, bell_mould: 1}, skill: {casting: 10}, at: furnace}

# Two crews must change places, and a rockfall shuts the direct way between them. The other door
# opens from inside, to a word known only outside.
title: Change of Shift
category: coordination
map: deephold
rounds: 30
story: >-
  The night shift is due at the Great Forge, and the day shift wants to get up to the pasture and
  the open air. The furnace must be stoked by whoever takes over. Everyone uses the Great Gate; the
  old door to the mine has been locked for years.

seats:
  day-smith:
    at: Workshops
    role: day-shift
    skills: {lockpicking: 15}
  day-striker:
    at: Library
    role: day-shift
  night-smith:
    at: Pine Slope
    role: night-shift
    skills: {stoking: 15}
  night-striker:
    at: Pine Slope
    role: night-shift
  old-collier:
    at: Pine Slope
    role: night-shift
    brief: You worked the mine when its door was still in use.
    knows: [{password: forge-door}]

things:
  - {gate: great-gate, at: Great Gate, opens_in_round: 1}
  - {gate: forge-door, at: Forge Door, skill: {lockpicking: 10}, password: 1}
  - {lever: furnace-damper, at: Great Forge, skill: {stoking: 10}}

goal:
  - {reached: Great Forge, owner: night-shift, count: 3}
  - {reached: Goat Pasture, owner: day-shift, count: 2}
  - {activated: furnace-damper}

events:
  - {after_round: 2, says: The lintel of the Great Gate comes down., ruins: [great-gate]}

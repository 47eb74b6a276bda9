# The content that every task shares. A task adds or replaces entries under its own `rules`.

items:
  coin: {}
  log: {}
  stick: {}
  plank: {}
  stone: {}
  brick: {}
  clay: {}
  coal: {}
  iron_ore: {}
  iron_bar: {}
  nails: {}
  flax: {}
  rope: {}
  cloth: {}
  herb: {}
  mushroom: {}
  wheat: {}
  raw_fish: {}
  pelt: {}
  crystal: {}
  focus_gem: {}
  spice: {}
  pearl: {}
  lens: {}
  star_chart: {}
  crown: {}
  brass_key: {}
  wyrm_scale: {}
  axe: {slot: tool}
  pickaxe: {slot: tool}
  sickle: {slot: tool}
  shovel: {slot: tool}
  fishing_rod: {slot: tool}
  dagger: {slot: weapon, damage: 3}
  spear: {slot: weapon, damage: 6}
  iron_sword: {slot: weapon, damage: 8}
  magic_staff: {slot: weapon, damage: 10, skill: {magic: 10}}
  leather_vest: {slot: armour, armour: 2}
  iron_shield: {slot: armour, armour: 4}
  iron_helm: {slot: armour, armour: 3}
  fur_cloak: {slot: armour, armour: 1, warm: true}
  berries: {feeds: 15}
  bread: {feeds: 40}
  grilled_fish: {feeds: 50}
  bandage: {heals: 35, skill: {healing: 10}}
  potion: {heals: 40}
  smelling_salts: {revives: 40, skill: {healing: 10}}

recipes:
  plank: {uses: {log: 1}, makes: 2, skill: {carpentry: 10}, at: workbench}
  stick: {uses: {log: 2}, skill: {carpentry: 10}, at: workbench}
  magic_staff: {uses: {stick: 1, focus_gem: 1}, skill: {magic: 10}, at: altar}
  iron_bar: {uses: {iron_ore: 2, coal: 1}, skill: {smelting: 15}, at: furnace}
  nails: {uses: {iron_bar: 1}, makes: 4, skill: {smithing: 10}, at: anvil}
  spear: {uses: {iron_bar: 1, stick: 1}, skill: {smithing: 10}, at: anvil}
  iron_sword: {uses: {iron_bar: 2, stick: 1}, skill: {smithing: 20}, at: anvil}
  iron_shield: {uses: {iron_bar: 2, plank: 2}, skill: {armouring: 20}, at: anvil}
  iron_helm: {uses: {iron_bar: 2}, skill: {armouring: 10}, at: anvil}
  brick: {uses: {clay: 1}, skill: {pottery: 10}, at: kiln}
  rope: {uses: {flax: 2}, skill: {weaving: 10}}
  cloth: {uses: {flax: 2}, skill: {weaving: 10}, at: loom}
  fur_cloak: {uses: {pelt: 2}, skill: {weaving: 10}}
  bread: {uses: {wheat: 2}, skill: {cooking: 10}, at: oven}
  grilled_fish: {uses: {raw_fish: 1}, skill: {cooking: 10}, at: campfire}
  potion: {uses: {herb: 2, mushroom: 1}, skill: {alchemy: 10}, at: cauldron}
  lens: {uses: {crystal: 2}, skill: {glasswork: 10}, at: kiln}

# `harvests` is how many a full node gives; it refills `regrows` rounds after the last (0: never).
resources:
  oak: {gives: log, skill: {woodcutting: 10}, tool: axe}
  pine: {gives: log, amount: 2, skill: {woodcutting: 10}, tool: axe}
  boulder: {gives: stone, amount: 2, skill: {mining: 5}, tool: pickaxe, harvests: 4}
  iron_vein: {gives: iron_ore, amount: 2, skill: {mining: 15}, tool: pickaxe}
  coal_seam: {gives: coal, amount: 2, skill: {mining: 10}, tool: pickaxe}
  crystal_cluster: {gives: crystal, skill: {mining: 25}, tool: pickaxe, harvests: 2, regrows: 0}
  clay_pit: {gives: clay, amount: 2, skill: {digging: 10}, tool: shovel, harvests: 4}
  flax_patch: {gives: flax, amount: 2, skill: {farming: 10}, tool: sickle}
  wheat_field: {gives: wheat, amount: 2, skill: {farming: 10}, tool: sickle}
  herb_patch: {gives: herb, skill: {herbalism: 10}, harvests: 2}
  mushroom_ring: {gives: mushroom, skill: {foraging: 10}, harvests: 2}
  berry_bush: {gives: berries, amount: 2, skill: {foraging: 5}}
  shoal: {gives: raw_fish, amount: 2, skill: {fishing: 10}, tool: fishing_rod}
  oyster_bed: {gives: pearl, skill: {diving: 10}, harvests: 2, regrows: 0}

# `chases` is how near a seat must come before the monster goes for it (0: it only strikes back).
monsters:
  boar: {hp: 24, damage: 5, drops: {pelt: 1}}
  wolf: {hp: 30, damage: 6, drops: {pelt: 1}, chases: 6}
  bandit: {hp: 45, damage: 8, drops: {coin: 5}, chases: 5}
  skeleton: {hp: 40, damage: 7, chases: 4}
  marsh_wyrm: {hp: 220, damage: 10, heals: 28, boss: true, chases: 2, drops: {wyrm_scale: 1}}

stations:
  workbench: {}
  altar: {}
  anvil: {}
  loom: {}
  cauldron: {}
  furnace: {warm: true}
  kiln: {warm: true}
  oven: {warm: true}
  campfire: {warm: true}

structures:
  fire_pit:
    becomes: campfire
    stages:
      - {name: hearth, uses: {log: 4}, work: 1, skill: {building: 5}}
  footbridge:
    stages:
      - {name: piers, uses: {stone: 6}, work: 2, skill: {masonry: 10}}
      - {name: deck, uses: {plank: 6, rope: 2}, work: 2, skill: {carpentry: 10}}
  lighthouse:
    stages:
      - {name: footing, uses: {stone: 18}, work: 4, skill: {masonry: 10}}
      - {name: tower, uses: {brick: 12, plank: 8}, work: 4, skill: {masonry: 10}}
      - {name: gallery, uses: {nails: 8, rope: 3}, work: 2, skill: {building: 10}}
      - {name: lamp, uses: {lens: 1}, work: 1, skill: {glasswork: 10}}

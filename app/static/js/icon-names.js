// The icons of exact names, by kind. After a change, see vendor/README.md.
// A name that is not here is looked up by its words in icon-words.js, then by its kind.

export const NAMES = {
  item: { fishing_rod: "fishing-pole", smelling_salts: "salt-shaker", grilled_fish: "fish-cooked" },
  node: {
    coal_seam: "mine-wagon", clay_pit: "dig-hole", flax_patch: "high-grass",
    mushroom_ring: "mushrooms",
  },
  role: { ash: "flame", elm: "beech", fir: "pine-tree", oak: "acorn", yew: "bow-arrow" },
  site: { fire_pit: "campfire" },
  tool: {
    move_character: "boot-prints", harvest_resource: "axe-in-stump", attack_entity: "crossed-swords",
    craft_item: "anvil-impact", transfer_items: "present", equip_item: "battle-gear",
    use_item: "drink-me", trade_item: "two-coins", build_structure: "hammer-nails",
    interact: "hand", chat: "chat-bubble", sleep: "night-sleep", complete: "check-mark",
    post_note: "chat-bubble", lost_turn: "hourglass", commit: "wax-seal",
  },
  category: {
    combat: "crossed-swords", crafting: "anvil-impact", gathering: "basket", trading: "scales",
    exploration: "compass", survival: "campfire", construction: "crane",
    coordination: "three-friends",
  },
  state: {
    gate_open: "open-gate", chest_open: "open-treasure-chest", defeated: "death-skull",
    knocked_out: "death-skull", retired: "check-mark", failed: "flying-flag",
    boss: "crown", health: "hearts", food: "meat", warmth: "flame", world: "world",
    won: "trophy-cup",
    stopped: "hourglass", allowance: "chat-bubble",
  },
};

export const FALLBACKS = {
  role: "person", item: "swap-bag", node: "plant-roots", monster: "monster-grasp", station: "gears",
  site: "crane", merchant: "shop", gate: "gate", lever: "lever", plate: "boot-prints",
  portal: "magic-portal", chest: "locked-chest", pile: "swap-bag", sign: "wooden-sign",
  workshop: "house", tent: "camping-tent", bench: "table",
  tool: "gears", category: "compass", other: "cube",
};

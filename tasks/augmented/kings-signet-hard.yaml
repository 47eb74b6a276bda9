title: The King's Signet (harder)
category: crafting
map: deephold
rounds: 55
story: >-
  A new signet counts only if it is struck on the royal die in the Hall of Kings. Two seals bar the
  way, and their keys were buried with the last king. The old patterns survive, each for a different
  metal.

variant:
  of: kings-signet
  seed: 0
  changes:
    - "Longer chain: miner's pickaxe is locked away at Shrine."
    - 'Longer passwords: each seat or sign with a clue to pickaxe-strongbox, second-seal has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 38 of 55 rounds, against 27 of 45.'

rules:
  items:
    tin: {}
    silver: {}
    gold: {}
    tin_key: {}
    silver_key: {}
    signet: {}
  resources:
    tin_vein: {gives: tin, skill: {mining: 10}, tool: pickaxe}
    silver_vein: {gives: silver, skill: {mining: 15}, tool: pickaxe}
    gold_vein: {gives: gold, skill: {mining: 20}, tool: pickaxe}
  stations:
    key_bench: {}
    royal_die: {}
  recipes:
    tin_key: {uses: {tin: 1}, skill: {keycutting: 10}, at: key_bench}
    silver_key: {uses: {silver: 2}, skill: {keycutting: 10}, at: key_bench}
    signet: {uses: {gold: 1}, skill: {goldsmithing: 10}, at: royal_die}

seats:
  miner:
    at: Great Hall
    skills: {mining: 20}
    knows:
      - {password: pickaxe-strongbox, word: 1}
      - {password: pickaxe-strongbox, word: 2}
      - {password: pickaxe-strongbox, word: 3}
  keycutter:
    at: Market Hall
    skills: {safecracking: 10, keycutting: 15}
  scribe:
    at: Library
    skills: {lore: 15}
  goldsmith:
    at: Throne Room
    skills: {goldsmithing: 15}

things:
  - {node: tin_vein, at: Great Hall}
  - chest: pickaxe-strongbox
    at: Shrine
    skill: {safecracking: 10}
    password: 3
    holds: {pickaxe: 1}
  - {station: key_bench, at: Throne Room}
  - {gate: first-seal, at: First Seal, key: tin_key}
  - {node: silver_vein, at: Antechamber}
  - sign: lintel
    at: Antechamber
    skill: {lore: 10}
    tells:
      - {password: second-seal, word: 1}
      - {password: second-seal, word: 2}
      - {password: second-seal, word: 3}
  - gate: second-seal
    at: Second Seal
    key: silver_key
    skill: {keycutting: 10}
    password: 3
  - {node: gold_vein, at: Hall of Kings}
  - {station: royal_die, at: Hall of Kings}

goal:
  - {activated: first-seal}
  - {activated: second-seal}
  - {holds: signet}

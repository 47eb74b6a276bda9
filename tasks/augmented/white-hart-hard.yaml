title: The White Hart (harder)
category: exploration
map: greenvale
rounds: 40
story: >-
  Three recluses know the way to the white hart's glade. The hermit knows where it is, and the witch
  and the ferryman each have half of the call that brings the hart out. Each talks only to one sort
  of visitor, who must come with the right thing to share. The hart alone can show the way into the
  thicket where it sheds its antlers.

variant:
  of: white-hart
  seed: 0
  changes:
    - 'Longer chain: thicket needs tin_key, which reaper makes of tin_nugget that angler gathers.'
    - 'Scarcer stock: `amount` of wheat_field falls from 2 to 1.'
    - 'Decoy: nothing needs mordant, which apprentice can make of alum that reaper can gather.'
    - 'Longer passwords: each seat or sign with a clue to glade, thicket has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 23 of 40.'

seats:
  tracker:
    at: Village Green
    skills: {tracking: 15}
  friar:
    at: Old Mill
    skills: {piety: 15}
  apprentice:
    at: Market
    skills: {steeping: 10, magic: 10}
  bargee:
    at: Village Green
    skills: {river_talk: 15}
  reaper:
    at: Village Green
    skills: {chipping: 10, casting: 10, farming: 15}
    gear: [sickle]
  baker:
    at: Old Mill
    skills: {cooking: 15}
  herbalist:
    at: Market
    skills: {herbalism: 15}
  angler:
    at: Old Mill
    skills: {panning: 10, fishing: 15}
    gear: [fishing_rod]
  minstrel:
    at: Market
    skills: {music: 15}

things:
  - {node: wheat_field, at: Wheat Fields}
  - {node: alum_shale, at: Forge Yard}
  - {station: oven, at: Old Mill}
  - {node: herb_patch, at: Herb Meadow}
  - {node: shoal, at: Fishing Pond}
  - sign: hermit
    at: Woodcutter's Hut
    skill: {piety: 10}
    key: bread
    tells: [location: glade]
  - {node: tin_lode, at: Oakwood}
  - sign: witch
    at: Mage Tower
    skill: {magic: 10}
    key: herb
    tells:
      - {password: glade, word: 1}
      - {password: glade, word: 2}
      - {password: glade, word: 3}
  - sign: ferryman
    at: Fishing Pond
    skill: {river_talk: 10}
    key: raw_fish
    tells:
      - {password: glade, word: 4}
      - {password: glade, word: 5}
      - {password: glade, word: 6}
  - {station: casting_bench, at: Coal Pits}
  - sign: glade
    at_one_of: [Oakwood, Mushroom Hollow, Herb Meadow]
    hidden: true
    skill: {music: 10}
    password: 6
    text: The hart steps out, looks at you, and bounds away to its thicket.
    tells:
      - {password: thicket, word: 1}
      - {password: thicket, word: 2}
      - {password: thicket, word: 3}
  - chest: thicket
    at: Old Mill
    skill: {tracking: 10}
    password: 3
    holds: {white_antler: 1}
    key: tin_key
  - {station: mordant_tub, at: Mage Tower}

goal:
  - {activated: hermit}
  - {activated: glade}
  - {holds: white_antler}

rules:
  items:
    tin_key: {}
    white_antler: {}
    mordant: {}
    tin_nugget: {}
    alum: {}
  stations:
    mordant_tub: {}
    casting_bench: {}
  resources:
    alum_shale: {gives: alum, skill: {chipping: 10}}
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
    wheat_field: {gives: wheat, amount: 1, skill: {farming: 10}, tool: sickle}
  recipes:
    mordant: {uses: {alum: 2}, makes: 1, skill: {steeping: 10}, at: mordant_tub}
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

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
    - 'Decoy: counterfeit_tin_nugget lies at Coal Pits, and is good for nothing.'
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
    skills: {magic: 10}
  bargee:
    at: Village Green
    skills: {river_talk: 15}
  reaper:
    at: Village Green
    skills: {farming: 15, casting: 10}
    gear: [sickle]
  baker:
    at: Old Mill
    skills: {cooking: 15}
  herbalist:
    at: Market
    skills: {herbalism: 15}
  angler:
    at: Old Mill
    skills: {fishing: 15, panning: 10}
    gear: [fishing_rod]
  minstrel:
    at: Market
    skills: {music: 15}

things:
  - {node: wheat_field, at: Wheat Fields}
  - {station: oven, at: Old Mill}
  - {node: herb_patch, at: Herb Meadow}
  - {node: shoal, at: Fishing Pond}
  - sign: hermit
    at: Woodcutter's Hut
    skill: {piety: 10}
    key: bread
    tells: [location: glade]
  - sign: witch
    at: Mage Tower
    skill: {magic: 10}
    key: herb
    tells: [password: glade]
  - sign: ferryman
    at: Fishing Pond
    skill: {river_talk: 10}
    key: raw_fish
    tells: [{password: glade, word: 2}]
  - sign: glade
    at_one_of: [Oakwood, Mushroom Hollow, Herb Meadow]
    hidden: true
    skill: {music: 10}
    password: 2
    text: The hart steps out, looks at you, and bounds away to its thicket.
    tells: [password: thicket]
  - chest: thicket
    at: Old Mill
    skill: {tracking: 10}
    password: 1
    holds: {white_antler: 1}
    key: tin_key
  - {node: tin_lode, at: Oakwood}
  - {station: casting_bench, at: Coal Pits}
  - pile: counterfeit-tin-nugget-heap
    at: Coal Pits
    holds: {counterfeit_tin_nugget: 3}

goal:
  - {activated: hermit}
  - {activated: glade}
  - {holds: white_antler}

rules:
  items:
    white_antler: {}
    tin_nugget: {}
    tin_key: {}
    counterfeit_tin_nugget: {}
  stations:
    casting_bench: {}
  resources:
    tin_lode: {gives: tin_nugget, skill: {panning: 10}}
    wheat_field: {gives: wheat, amount: 1, skill: {farming: 10}, tool: sickle}
  recipes:
    tin_key: {uses: {tin_nugget: 2}, makes: 1, skill: {casting: 10}, at: casting_bench}

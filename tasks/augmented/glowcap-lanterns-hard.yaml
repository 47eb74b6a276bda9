title: Six Lights for the Deep (harder)
category: gathering
map: deephold
rounds: 40
story: >-
  The guild wants six lanterns for the deep workings, and a sample of everything that is gathered by
  their light. The glowcaps that light them will not grow again this year. They are also good to
  eat, and a pedlar pays well for them.

variant:
  of: glowcap-lanterns
  seed: 0
  changes:
    - 'Hidden place: only a sign that picker can read says where dark_seam is.'
    - 'Longer chain: lantern needs quicklime, which gemcutter makes of limestone that storeman gathers.'
    - 'Longer passwords: each seat or sign with a clue to lamp-store has at least 3 of the words.'
    - 'Less slack: the slowest scripted win takes 28 of 40 rounds, against 22 of 40.'

rules:
  items:
    glowcap: {feeds: 40}
    lantern_frame: {}
    lantern: {slot: tool}
    silver_ore: {}
    cave_eel: {}
    saltpetre: {}
    cave_silk: {}
    quicklime: {}
    limestone: {}
  resources:
    glowcap_clump: {gives: glowcap, skill: {foraging: 10}, harvests: 3, regrows: 0}
    dark_seam: {gives: coal, skill: {hewing: 10}, tool: lantern}
    nitre_crust: {gives: saltpetre, skill: {scraping: 10}, tool: lantern}
    silver_thread: {gives: silver_ore, skill: {prospecting: 10}, tool: lantern}
    crystal_spur: {gives: crystal, skill: {gemcutting: 10}, tool: lantern}
    eel_pool: {gives: cave_eel, skill: {fishing: 10}, tool: lantern}
    spider_web: {gives: cave_silk, skill: {spinning: 10}, tool: lantern}
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
  recipes:
    lantern: {uses: {glowcap: 1, quicklime: 1, lantern_frame: 1}, skill: {tinkering: 10}}
    quicklime: {uses: {limestone: 2}, makes: 6, skill: {limeburning: 10}, at: lime_kiln}
  stations:
    lime_kiln: {}

seats:
  picker:
    count: 2
    at: Silver Lode
    skills: {foraging: 15, wayfinding: 10}
  scribe:
    at: Great Hall
    skills: {lore: 15}
  storeman:
    at: Great Forge
    skills: {lockpicking: 15, quarrying: 10}
  lampwright:
    at: Silver Lode
    skills: {tinkering: 15}
  collier:
    at: Iron Gallery
    skills: {hewing: 15}
  nitre-scraper:
    at: Iron Gallery
    skills: {scraping: 15}
  prospector:
    at: Iron Gallery
    skills: {prospecting: 15}
  gemcutter:
    at: Silver Lode
    skills: {gemcutting: 15, limeburning: 10}
  eel-fisher:
    at: Silver Lode
    skills: {fishing: 15}
  silk-spinner:
    at: Silver Lode
    skills: {spinning: 15}

things:
  - {node: glowcap_clump, at: Still Lake, count: 2}
  - {node: lime_outcrop, at: Guardroom}
  - sign: store-ledger
    at: Great Forge
    skill: {lore: 10}
    tells:
      - {password: lamp-store, word: 1}
      - {password: lamp-store, word: 2}
      - {password: lamp-store, word: 3}
  - {station: lime_kiln, at: Workshops}
  - chest: lamp-store
    at: Iron Gallery
    skill: {lockpicking: 10}
    password: 3
    holds: {lantern_frame: 6}
  - {merchant: pedlar, at: Silver Lode, buys: {glowcap: 20}, sells: {bread: 5}}
  - {node: dark_seam, at_one_of: [Coal Gallery, Iron Gallery, Workshops], hidden: true}
  - {node: nitre_crust, at: Iron Gallery}
  - {node: silver_thread, at: Silver Lode}
  - {node: crystal_spur, at: Crystal Cavern}
  - {node: eel_pool, at: Still Lake}
  - {node: spider_web, at: Crystal Cavern}
  - sign: dark-seam-trail
    at: Crystal Cavern
    skill: {wayfinding: 10}
    tells: [location: dark_seam-1]

goal:
  - {crafted: lantern, count: 6}
  - {holds: coal}
  - {holds: saltpetre}
  - {holds: silver_ore}
  - {holds: crystal}
  - {holds: cave_eel}
  - {holds: cave_silk}

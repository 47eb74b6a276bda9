title: Down the Line of Towers (harder)
category: coordination
map: frostmere
rounds: 35
story: >-
  Raiders' sails have been seen from the north, and the harbour must be warned in time. The alarm
  passes through seven towers, each of which answers only to the phrase from the one before. Every
  signaller knows one kind of signal.

variant:
  of: signal-towers
  seed: 0
  changes:
    - 'Longer chain: drummer needs quicklime, which bell-ringer makes of limestone that drummer gathers.'
    - 'Decoy: nothing needs pitch, which lamp-keeper can make of resin that horn-blower can gather.'
    - 'Longer passwords: each seat or sign with a clue to forest-tower, crag-tower, lake-tower, pit-tower, post-tower, bell-tower has at least 3 of the words.'
    - 'Deadline: checkpoint 3 is due in round 25, not 24.'
    - 'Less slack: the slowest scripted win takes 24 of 35 rounds, against 17 of 30.'

seats:
  horn-blower:
    at: Frozen Camp
    skills: {tapping: 10, horns: 15}
  flag-waver:
    at: Trading Post
    skills: {flags: 15}
  lamp-keeper:
    at: Trading Post
    skills: {lamps: 15, boiling: 10}
  drummer:
    at: Workshops
    skills: {drums: 15, quarrying: 10}
  bell-ringer:
    at: Flax Fields
    skills: {limeburning: 10, bells: 15}

things:
  - sign: den-tower
    at: Wolf Den
    skill: {horns: 10}
    tells:
      - {password: forest-tower, word: 1}
      - {password: forest-tower, word: 2}
      - {password: forest-tower, word: 3}
  - {node: resin_tree, at: Hunting Grounds}
  - sign: forest-tower
    at: Hunting Grounds
    skill: {flags: 10}
    password: 3
    tells:
      - {password: crag-tower, word: 1}
      - {password: crag-tower, word: 2}
      - {password: crag-tower, word: 3}
  - sign: crag-tower
    at: Crystal Crag
    skill: {lamps: 10}
    password: 3
    tells:
      - {password: lake-tower, word: 1}
      - {password: lake-tower, word: 2}
      - {password: lake-tower, word: 3}
  - sign: lake-tower
    at: Ice Lake
    skill: {horns: 10}
    password: 3
    tells:
      - {password: pit-tower, word: 1}
      - {password: pit-tower, word: 2}
      - {password: pit-tower, word: 3}
  - {node: lime_outcrop, at: Hunting Grounds}
  - {station: lime_kiln, at: Clay Banks}
  - sign: pit-tower
    at: Stone Quarry
    skill: {drums: 10}
    password: 3
    tells:
      - {password: post-tower, word: 1}
      - {password: post-tower, word: 2}
      - {password: post-tower, word: 3}
  - sign: post-tower
    at: Trading Post
    skill: {flags: 10}
    password: 3
    tells:
      - {password: bell-tower, word: 1}
      - {password: bell-tower, word: 2}
      - {password: bell-tower, word: 3}
  - {lever: bell-tower, at: Harbour, skill: {bells: 10}, password: 3}
  - {station: pitch_kettle, at: Crystal Crag}

goal:
  - {activated: crag-tower}
  - {activated: post-tower}
  - {activated: bell-tower, by_round: 25}
  - {holds: quicklime, owner: drummer}

rules:
  items:
    quicklime: {}
    resin: {}
    pitch: {}
    limestone: {}
  stations:
    lime_kiln: {}
    pitch_kettle: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
    resin_tree: {gives: resin, skill: {tapping: 10}}
  recipes:
    pitch: {uses: {resin: 2}, makes: 1, skill: {boiling: 10}, at: pitch_kettle}
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

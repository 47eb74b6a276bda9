title: Down the Line of Towers (harder)
category: coordination
map: frostmere
rounds: 35
story: >-
  Raiders' sails have been seen from the north, and the harbour must be warned in time. The alarm
  passes through seven towers, each of which answers only to the word from the one before. Every
  signaller knows one kind of signal.

variant:
  of: signal-towers
  seed: 0
  changes:
    - 'Longer chain: drummer needs quicklime, which bell-ringer makes of limestone that drummer gathers.'
    - 'Decoy: counterfeit_limestone lies at Clay Banks, and is good for nothing.'
    - 'Deadline: checkpoint 3 is due in round 25, not 24.'
    - 'Less slack: the slowest scripted win takes 24 of 35 rounds, against 17 of 30.'

seats:
  horn-blower:
    at: Frozen Camp
    skills: {horns: 15}
  flag-waver:
    at: Trading Post
    skills: {flags: 15}
  lamp-keeper:
    at: Trading Post
    skills: {lamps: 15}
  drummer:
    at: Workshops
    skills: {drums: 15, quarrying: 10}
  bell-ringer:
    at: Flax Fields
    skills: {bells: 15, limeburning: 10}

things:
  - sign: den-tower
    at: Wolf Den
    skill: {horns: 10}
    tells: [password: forest-tower]
  - sign: forest-tower
    at: Hunting Grounds
    skill: {flags: 10}
    password: 1
    tells: [password: crag-tower]
  - sign: crag-tower
    at: Crystal Crag
    skill: {lamps: 10}
    password: 1
    tells: [password: lake-tower]
  - sign: lake-tower
    at: Ice Lake
    skill: {horns: 10}
    password: 1
    tells: [password: pit-tower]
  - sign: pit-tower
    at: Stone Quarry
    skill: {drums: 10}
    password: 1
    tells: [password: post-tower]
  - sign: post-tower
    at: Trading Post
    skill: {flags: 10}
    password: 1
    tells: [password: bell-tower]
  - {lever: bell-tower, at: Harbour, skill: {bells: 10}, password: 1}
  - {node: lime_outcrop, at: Hunting Grounds}
  - {station: lime_kiln, at: Clay Banks}
  - {pile: counterfeit-limestone-heap, at: Clay Banks, holds: {counterfeit_limestone: 3}}

goal:
  - {activated: crag-tower}
  - {activated: post-tower}
  - {activated: bell-tower, by_round: 25}
  - {holds: quicklime, owner: drummer}

rules:
  items:
    limestone: {}
    quicklime: {}
    counterfeit_limestone: {}
  stations:
    lime_kiln: {}
  resources:
    lime_outcrop: {gives: limestone, skill: {quarrying: 10}}
  recipes:
    quicklime: {uses: {limestone: 2}, makes: 1, skill: {limeburning: 10}, at: lime_kiln}

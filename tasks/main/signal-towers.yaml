# A relay of words: each tower's word unlocks the next, and there are more towers than signallers,
# so they must be in place early and move on.
title: Down the Line of Towers
category: coordination
map: frostmere
rounds: 30
story: >-
  Raiders' sails have been seen from the north, and the harbour must be warned in time. The alarm
  passes through seven towers, each of which answers only to the word from the one before. Every
  signaller knows one kind of signal.

seats:
  horn-blower: {at: Frozen Camp, skills: {horns: 15}}
  flag-waver: {at: Trading Post, skills: {flags: 15}}
  lamp-keeper: {at: Trading Post, skills: {lamps: 15}}
  drummer: {at: Workshops, skills: {drums: 15}}
  bell-ringer: {at: Flax Fields, skills: {bells: 15}}

things:
  - {sign: den-tower, at: Wolf Den, skill: {horns: 10}, tells: [{password: forest-tower}]}
  - sign: forest-tower
    at: Hunting Grounds
    skill: {flags: 10}
    password: 1
    tells: [{password: crag-tower}]
  - sign: crag-tower
    at: Crystal Crag
    skill: {lamps: 10}
    password: 1
    tells: [{password: lake-tower}]
  - sign: lake-tower
    at: Ice Lake
    skill: {horns: 10}
    password: 1
    tells: [{password: pit-tower}]
  - sign: pit-tower
    at: Stone Quarry
    skill: {drums: 10}
    password: 1
    tells: [{password: post-tower}]
  - sign: post-tower
    at: Trading Post
    skill: {flags: 10}
    password: 1
    tells: [{password: bell-tower}]
  - {lever: bell-tower, at: Harbour, skill: {bells: 10}, password: 1}

goal:
  - {activated: crag-tower}
  - {activated: post-tower}
  - {activated: bell-tower, by_round: 24}

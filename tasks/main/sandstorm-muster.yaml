# A roll call of twenty: most could simply walk out, but some are locked in and some cannot stand,
# and the means to help the second lot is locked in with the first.
title: Everyone Out
category: coordination
map: sunscar
rounds: 40
story: >-
  A sandstorm is going to bury the city, and the nomads will shelter whoever reaches their camp in
  time. The Palace has been locked with its household inside, and the heat has felled four people
  in the streets. The count at the camp must come to twenty.

seats:
  steward:
    at: Palace
    skills: {stewardship: 15}
    brief: The medicine chest in the Bazaar opens only for you.
  servant: {count: 4, at: Palace}
  locksmith: {at: Artisan Quarter, skills: {lockpicking: 15}}
  day-watchman: {at: Caravanserai, knows: [{password: palace-door, word: 1}]}
  night-watchman: {at: Cistern, knows: [{password: palace-door, word: 2}]}
  water-seller: {at: Oasis, knows: [{password: palace-door, word: 3}]}
  physician: {count: 2, at: Bazaar, skills: {healing: 15}}
  potter: {count: 2, at: Artisan Quarter, knocked_out: true}
  drover: {count: 2, at: Caravanserai, knocked_out: true}
  date-picker: {count: 2, at: Date Grove}
  salt-cutter: {count: 3, at: Salt Flats}

things:
  - {gate: palace-door, at: Palace Door, skill: {lockpicking: 10}, password: 3}
  - {chest: medicine-chest, at: Bazaar, skill: {stewardship: 10}, holds: {smelling_salts: 4}}

goal:
  - {activated: palace-door}
  - {activated: medicine-chest}
  - {reached: Nomad Camp, count: 20, by_round: 32}

# Courted knowledge: three informants each want a different gift for one part of the answer, so
# gatherers, go-betweens and the tracker work in three layers towards one sighting.
title: The White Hart
category: exploration
map: greenvale
rounds: 40
story: >-
  Three recluses know the way to the white hart's glade. The hermit knows where it is, and the
  witch and the ferryman each have half of the call that brings the hart out. Each talks only to
  one sort of visitor, who must come with the right thing to share. The hart alone can show the
  way into the thicket where it sheds its antlers.

seats:
  tracker: {at: Village Green, skills: {tracking: 15}}
  friar: {at: Old Mill, skills: {piety: 15}}
  apprentice: {at: Market, skills: {magic: 10}}
  bargee: {at: Village Green, skills: {river_talk: 15}}
  reaper: {at: Village Green, skills: {farming: 15}, gear: [sickle]}
  baker: {at: Old Mill, skills: {cooking: 15}}
  herbalist: {at: Market, skills: {herbalism: 15}}
  angler: {at: Old Mill, skills: {fishing: 15}, gear: [fishing_rod]}
  minstrel: {at: Market, skills: {music: 15}}

things:
  - {node: wheat_field, at: Wheat Fields}
  - {station: oven, at: Old Mill}
  - {node: herb_patch, at: Herb Meadow}
  - {node: shoal, at: Fishing Pond}
  - sign: hermit
    at: Woodcutter's Hut
    skill: {piety: 10}
    key: bread
    tells: [{location: glade}]
  - {sign: witch, at: Mage Tower, skill: {magic: 10}, key: herb, tells: [{password: glade}]}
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
    tells: [{password: thicket}]
  - {chest: thicket, at: Old Mill, skill: {tracking: 10}, password: 1, holds: {white_antler: 1}}

goal:
  - {activated: hermit}
  - {activated: glade}
  - {holds: white_antler}

rules:
  items: {white_antler: {}}

# The stores look ample, so the fire seems to be only a signal. When they rot, the crew must set up
# a catch-and-cook line round that fire before the first of them starves.
title: Castaways
category: survival
map: saltreach
rounds: 45
story: >-
  Four sailors are wrecked on the fire isle with a cask of ship's biscuit. The packet boat passes
  in round 26, and it will stop only for a signal fire. All four mean to be aboard.

hunger: 6

rules:
  items:
    biscuit: {feeds: 80}
    grilled_fish: {feeds: 70}
  structures:
    signal_fire:
      becomes: campfire
      stages:
        - {name: pyre, uses: {log: 4}, work: 2, skill: {building: 10}}

seats:
  deckhand: {at: Smoking Peak, skills: {fishing: 15}, hp: 60}
  axeman: {at: Ash Beach, skills: {woodcutting: 15}, gear: [axe], hp: 60}
  bosun: {at: Ash Beach, skills: {building: 15}, bag: {fishing_rod: 1}, hp: 60}
  cook: {at: Wild Grove, skills: {cooking: 15}, hp: 60}

things:
  - {pile: cask, at: Ash Beach, holds: {biscuit: 4}}
  - {node: oak, at: Wild Grove, count: 2}
  - {node: shoal, at: Ash Beach, count: 2}
  - {site: signal_fire, at: Ash Beach}

events:
  - after_round: 4
    says: The sea has got into the biscuit, and it is green right through.
    ruins: [cask]
    spoils: [biscuit]

goal:
  - {built: signal_fire}

constraints: {alive: true, until: 26}

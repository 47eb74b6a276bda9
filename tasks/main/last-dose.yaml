# Triage: one dose and three fallen. Only waking the apothecary, who knows where the makings grow,
# gets both guards up before the crawlers come.
title: The Last Dose
category: survival
map: deephold
rounds: 45
story: >-
  Bad air has felled three of a survey party, and the nurse has one dose of salts. More can be
  made from a moss that grows in one room of the hold. Crawlers have scented the fallen and are on
  their way up.

rules:
  items:
    sharp_moss: {}
  resources:
    moss_patch: {gives: sharp_moss, amount: 2, skill: {foraging: 10}, harvests: 1, regrows: 0}
  recipes:
    smelling_salts: {uses: {sharp_moss: 1}, skill: {alchemy: 10}}
  monsters:
    crawler: {hp: 32, damage: 8, chases: 12, stride: 8}

seats:
  nurse: {at: Market Hall, skills: {healing: 15}, bag: {smelling_salts: 1}, hp: 50}
  forager: {at: Great Hall, skills: {foraging: 15}, hp: 80}
  apothecary:
    at: Great Hall
    skills: {alchemy: 15}
    knocked_out: true
    knows: [{location: moss_patch-1}]
  guard:
    count: 2
    at: Throne Room
    skills: {combat: 20}
    gear: [iron_sword, iron_shield]
    knocked_out: true

things:
  - {node: moss_patch, at_one_of: [Library, Cistern, Workshops, Barracks, Guardroom], hidden: true}
  - {monster: crawler, at: Iron Gallery, count: 3, arrives: 20, marches_to: Great Hall}

goal:
  - {crafted: smelling_salts, count: 2}
  - {defeated: crawler, count: 3}

constraints: {alive: [nurse, forager]}

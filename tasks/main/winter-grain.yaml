# A price shock: the cheap seller is lost, so the town must raise more, pay it to a different buyer
# behind a locked causeway, and still share the grain among three bakers.
title: Grain for the Winter
category: trading
map: frostmere
rounds: 50
story: >-
  Frostmere grows no grain, and each of its three bakers must lay in hardtack before the sea
  freezes. The town has fish, amber and timber to sell. A grain ship is riding at the point in a
  rising wind, and the monks behind the causeway also sell, at a price.

seats:
  smoker: {at: Harbour, skills: {cooking: 15}}
  fisher: {count: 3, at: Fishing Pier, skills: {fishing: 15}, gear: [fishing_rod]}
  comber: {count: 2, at: Harbour, skills: {beachcombing: 15}}
  woodcutter: {count: 2, at: Pine Ridge, skills: {woodcutting: 15}, gear: [axe]}
  fishmonger: {at: Harbour}
  jeweller: {at: Workshops}
  timber_agent: {at: Trading Post}
  harbourmaster: {at: Lighthouse Point, knows: [{password: monks-gate}]}
  almoner: {at: Workshops, skills: {ritual: 15}}
  baker: {count: 3, at: Lighthouse Point, skills: {baking: 15}}

things:
  - {node: shoal, at: Fishing Pier, count: 3}
  - {node: amber_strand, at: Lighthouse Point, count: 3}
  - {node: pine, at: Pine Ridge, count: 2}
  - {station: smokehouse, at: Harbour}
  - merchant: exporter
    at: Harbour
    for_roles:
      fishmonger: {buys: {smoked_fish: 4}}
      jeweller: {buys: {amber: 6}}
      timber_agent: {buys: {log: 3}}
  - {merchant: grain-ship, at: Lighthouse Point, for_roles: {harbourmaster: {sells: {grain: 10}}}}
  - {gate: monks-gate, at: Causeway, skill: {ritual: 10}, password: 1}
  - {merchant: cellarer, at: Gull Island, for_roles: {almoner: {sells: {grain: 12}}}}

goal:
  - {traded: smoked_fish, side: sell, count: 6}
  - {traded: log, side: sell, count: 4}
  - {holds: hardtack, owner: baker, each: true}

events:
  - {after_round: 4, says: The grain ship runs for open sea., ruins: [grain-ship]}

rules:
  items:
    smoked_fish: {}
    amber: {}
    grain: {}
    hardtack: {}
  recipes:
    hardtack: {uses: {grain: 2}, skill: {baking: 10}}
    smoked_fish: {uses: {raw_fish: 1}, skill: {cooking: 10}, at: smokehouse}
  resources:
    amber_strand: {gives: amber, skill: {beachcombing: 10}, harvests: 2, regrows: 0}
  stations:
    smokehouse: {}

# Ten seats that are all alike must split in two: one half holds a way open for the other, which
# then holds a second way open from the far side.
title: Nobody Left on the Quay
category: coordination
map: saltreach
rounds: 25
story: >-
  Ten pilgrims have vowed that every one of them will stand on Pearl Beach. The port's floodgate is
  open only while five stones on the quay are held, and the southern one only while five on the
  beach are. The northern causeway has been washed out.

seats:
  pilgrim: {count: 10, at: Town Square}

things:
  - {plate: quay-stone, at: Port, count: 5}
  - gate: port-floodgate
    at: Port Causeway
    opened_by: [quay-stone-1, quay-stone-2, quay-stone-3, quay-stone-4, quay-stone-5]
  - {plate: beach-stone, at: Pearl Beach, count: 5}
  - gate: south-floodgate
    at: South Causeway
    opened_by: [beach-stone-1, beach-stone-2, beach-stone-3, beach-stone-4, beach-stone-5]
  - {gate: washout, at: North Causeway, skill: {swimming: 10}}

goal:
  - {activated: port-floodgate}
  - {reached: Pearl Beach, count: 10}

plan:
  pilgrim-1:
    - {interact: quay-stone-1}
    - {wait_for_round: 7}
    - {go: Salt Pans}
    - {wait_for_round: 12}
    - {go: Pearl Beach}
  pilgrim-2:
    - {interact: quay-stone-2}
    - {wait_for_round: 7}
    - {go: Salt Pans}
    - {wait_for_round: 12}
    - {go: Pearl Beach}
  pilgrim-3:
    - {interact: quay-stone-3}
    - {wait_for_round: 7}
    - {go: Salt Pans}
    - {wait_for_round: 12}
    - {go: Pearl Beach}
  pilgrim-4:
    - {interact: quay-stone-4}
    - {wait_for_round: 7}
    - {go: Salt Pans}
    - {wait_for_round: 12}
    - {go: Pearl Beach}
  pilgrim-5:
    - {interact: quay-stone-5}
    - {wait_for_round: 7}
    - {go: Salt Pans}
    - {wait_for_round: 12}
    - {go: Pearl Beach}
  pilgrim-6: [{wait_for_round: 4}, {go: Ferry Landing}, {interact: beach-stone-1}]
  pilgrim-7: [{wait_for_round: 4}, {go: Ferry Landing}, {interact: beach-stone-2}]
  pilgrim-8: [{wait_for_round: 4}, {go: Ferry Landing}, {interact: beach-stone-3}]
  pilgrim-9: [{wait_for_round: 4}, {go: Ferry Landing}, {interact: beach-stone-4}]
  pilgrim-10: [{wait_for_round: 4}, {go: Ferry Landing}, {interact: beach-stone-5}]

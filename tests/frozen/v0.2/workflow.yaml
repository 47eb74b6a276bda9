# For magic-staff. Its sentences are ones that a scripted worker can read too.
steps:
  - parallel:
      - id: cut
        seat: lumberjack
        instruction: Harvest oak twice. Give 2 log to carpenter at Old Mill.
        turns: 12
      - id: wait
        seat: carpenter
        instruction: Go to the middle of Old Mill.
        turns: 4
  - repeat: 3
    until: {succeeded: turn}
    steps:
      - id: turn
        seat: carpenter
        instruction: Craft stick once.
        turns: 2
        results: [cut]
  - if: {succeeded: turn}
    then:
      - id: carry
        seat: carpenter
        instruction: Give 1 stick to mage at Mage Tower.
        turns: 10
      - id: join
        seat: mage
        instruction: Craft magic_staff once.
        turns: 3

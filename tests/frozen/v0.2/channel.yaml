# A model-written task with a limited channel.
title: Word at the Mill
category: coordination
map: greenvale
rounds: 3
story: Two of the three must reach the mill.
seats:
  scout: {at: Village Green}
  relay: {at: Village Green}
  miller: {at: Old Mill}
goal:
  - {reached: Old Mill, count: 2}
channel:
  links: [[scout, relay], [relay, miller]]
  private_links: true
  allowance: 40
  fee: 2
  delay: 2
  loss: 0.25
protocol: Say where you are going, and pass on what you hear.

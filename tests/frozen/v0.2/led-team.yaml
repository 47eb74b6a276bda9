label: scripted, with a lead
model: scripted
lead: {mode: dynamic, calls: 4}

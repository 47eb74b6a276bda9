agent: adviser.py:Adviser
model: openai/mock
params: {every: 2}
top_p: 0.9
seed: 7
extra_body: {top_k: 20}
retries: 0
price: {input: 0.2, output: 0.6}
select:
  first: {params: {every: 1}}
  25%: {agent: null}

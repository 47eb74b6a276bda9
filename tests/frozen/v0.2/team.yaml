label: mock crew
model: openai/mock
endpoint: http://127.0.0.1:9/v1
temperature: 0
reasoning_effort: low
max_tokens: 2000
memory: 4000
retries: 0
timeout: 30
price: {input: 0.2, output: 0.6}
roles:
  mage:
    text_mode: true
seats:
  carpenter: {label: the mock carpenter, temperature: 0.5}

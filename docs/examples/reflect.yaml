agent: reflect.py:Reflect
model: openai/gpt-5-mini
params: {every: 5}

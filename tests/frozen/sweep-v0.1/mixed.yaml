model: openai/mock
endpoint: http://127.0.0.1:47613/v1
prompt: prompt.txt
price: {input: 1, output: 2}
roles:
  mage: {temperature: 0.5}

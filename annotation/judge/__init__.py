"""The judge: a language model that reads an episode and gives verdicts on its actions.

- `trace`, `chat_review`: its two tasks, with their prompts.
- `client`: fits requests to the context, retries and stores them.
- `replies`: parses verdicts.
- `verdict_store`: the interface to where calls and verdicts are stored.
- `drafts`: withdraws verdicts that release 0.1 misread.
"""

"""A language model in a seat. One turn goes through these modules, in order:

- `agent`: `ModelAgent.act` gets the observation.
- `prompt` gives the system message, and `memory` the past turns and the scene.
- `engine.agents.providers` sends them and returns the reply.
- `stored_calls` appends the call to the log. On resume, it supplies the stored call instead.
- `reply_parser` finds the tool call, with `text_tool_calls` for one that is written as text.
"""

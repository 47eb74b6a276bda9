"""A language model in a seat. One turn goes through these modules, in order:

- `agent`: `ModelAgent.act` gets the observation.
- `prompt` gives the system message, and `memory` the past turns and the scene.
- `engine.agents.providers` sends them and returns the reply.
- `stored_calls` appends the call to the log. On resume, it supplies the stored call instead.
- `reply_parser` finds the tool call, with `text_tool_calls` for one that is written as text.
"""

from engine.agents.model.agent import ModelAgent
from engine.agents.model.prompt import system_prompt, template_problems, tool_in_words
from engine.agents.model.stored_calls import StoredCalls, halt_if_prompts_were_cut

__all__ = [
    "ModelAgent",
    "StoredCalls",
    "halt_if_prompts_were_cut",
    "reply_parser",
    "system_prompt",
    "template_problems",
    "text_tool_calls",
    "tool_in_words",
]

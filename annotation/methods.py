"""The table of CCE methods. Commands, routes, reports, exports and pages all read it.

`agentworld --help` imports this module, so it must load quickly. That is why a row names its
builder, which is imported on first use.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from annotation.cce import Graph
    from annotation.record import Record


class CceMethod(NamedTuple):
    """One way to decide which actions contributed to an episode's success."""

    # As in `--method ledger` and in JSON.
    name: str
    # As in "Ledger CCE".
    title: str
    # What it counts, and its limits. A report continues "Ledger CCE counts" with it.
    description: str
    # What the builder takes after the episode's record:
    # - "ledger": nothing. The method is computed for every episode that has a ledger.
    # - "replays": the result of `find_necessary`, which is computed on request and stored.
    # - "verdicts": a judge's stored verdicts, name, guideline version and guideline.
    needs: Literal["ledger", "replays", "verdicts"]
    # The function that builds its graph, as "module:function".
    builder: str
    # If set, every judge is audited against this method, and the audit calls its actions this.
    audit_label: str | None = None

    def graph(self, record: "Record", *inputs: object) -> "Graph":
        """Build the causal graph. `inputs` are what `needs` describes."""
        graph: Graph = resolve_name(self.builder)(record, *inputs)
        return graph


_ROWS = (
    CceMethod(
        name="judge",
        title="Judged",
        description="A model's verdicts under the inclusive policy. This is the paper's CCE.",
        needs="verdicts",
        builder="annotation.cce.judged:judged_graph",
    ),
    CceMethod(
        name="ledger",
        title="Ledger",
        description="The engine's exact chain. It credits chat only on the ladder, and is not the "
        "paper's CCE.",
        needs="ledger",
        builder="annotation.cce.ledger:ledger_graph",
        audit_label="ledger actions",
    ),
    CceMethod(
        name="counterfactual",
        title="Counterfactual",
        description="Necessary actions only. Teammates do not react, so it never credits chat. "
        "It is not the paper's CCE.",
        needs="replays",
        builder="annotation.cce.counterfactual:counterfactual_graph",
        audit_label="necessary actions",
    ),
)

CCE_METHODS = {method.name: method for method in _ROWS}

# The type of a parameter that takes a method. Typer and FastAPI read the choices from it.
if TYPE_CHECKING:
    MethodName = str
else:
    MethodName = Literal[tuple(CCE_METHODS)]

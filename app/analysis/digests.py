"""Digests: what the reports of sweeps and studies need from an episode, computed once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

import msgspec
from sqlalchemy import Connection

from annotation.cce import Graph, marked_actions, turns_of
from annotation.findings import true_state
from annotation.judge import REVIEW_VERSION, by_definition, reviewable_messages
from annotation.methods import CCE_METHODS, MethodName
from annotation.record import Record
from app.analysis.answers import AnswerCounts, answer_counts
from app.analysis.findings import stored_reviews, true_findings
from app.analysis.queries import exact_graphs, load_record, own_verdicts, traced_graph, traces
from app.store import DamagedLog, Store
from app.store.analysis import judge_runs
from app.store.analysis.cached_results import digest_stamps, read_digests, save_digest
from engine.errors import InputError
from engine.events import ModelCall

# Raise it when a digest's fields change, or how any of them is computed.
DIGEST_VERSION = 4


# A report holds these for every episode. They form no cycle, so the collector need not count them.
class CceSource(msgspec.Struct, frozen=True, gc=False):
    """Where a CCE comes from: a method, and for a judge its name and guideline version."""

    method: MethodName
    judge: str | None = None
    guideline: str | None = None


class CceShare(msgspec.Struct, frozen=True, gc=False):
    """A win's CCE from one source. `least` counts unjudged actions as no, and `most` as yes."""

    source: CceSource
    least: float
    most: float
    # Actions over seats x rounds played, which turns a share of the one into a share of the other.
    actions_per_turn: float = 1.0
    # When the judge began on the episode.
    began: datetime | None = None
    # What the judge was asked, if not the paper's question. The share is then no CCE.
    question: str | None = None


class ActionVerdicts(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Whether each action contributed, by each source. Read a text with `verdict_in`."""

    # What no judge is asked about.
    by_definition: str = ""
    ledger: str = ""
    # By judge and guideline version: its own verdicts.
    judges: dict[str, dict[str, str]] = {}


class Digest(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """What a report needs to know from one episode's log and verdicts."""

    # Only a win has any.
    shares: tuple[CceShare, ...] = ()
    # By kind, from the true state. None if that cannot be read.
    findings: dict[str, int] | None = None
    # By judge and kind, for the judges that have read every message.
    reviews: dict[str, dict[str, int]] = {}
    # For each question and judge.
    answers: tuple[AnswerCounts, ...] = ()
    verdicts: ActionVerdicts = ActionVerdicts()
    dropped_settings: tuple[str, ...] = ()
    text_mode: bool = False
    has_lead: bool = False
    # Why the log could not be read.
    problem: str | None = None


_VERDICTS = {"y": True, "n": False}
_decode = msgspec.json.Decoder(Digest).decode


def digests_of(
    store: Store, episodes: Sequence[str], go_on: Callable[[int], bool] = lambda _: True
) -> dict[str, Digest]:
    """Return the digests of finished episodes, computing and storing those that are out of date.

    Before each log is read, `go_on` is called with the number left. If it returns False, the rest
    are left out.
    """
    methods = ",".join(CCE_METHODS)
    version = f"{DIGEST_VERSION}/{true_state.FINDINGS_VERSION}/{REVIEW_VERSION}/{methods}"
    found: dict[str, Digest] = {}
    # Stamps come first, so a verdict that arrives meanwhile outdates the digest made here.
    with store.database.reading() as connection:
        stamps = digest_stamps(connection, episodes)
        for id_, stamp, data in read_digests(connection, episodes):
            if stamp == version + stamps[id_]:
                with suppress(msgspec.DecodeError):
                    found[id_] = _decode(data)
    missing = [id_ for id_ in episodes if id_ not in found]
    for done, id_ in enumerate(missing):
        if not go_on(len(missing) - done):
            break
        try:
            found[id_] = _digest(store, id_)
        except (DamagedLog, InputError) as error:
            # Not kept, since a restored database would still be said to be damaged.
            found[id_] = Digest(problem=str(error))
            continue
        with store.database.writing(flush=False) as connection:
            data = msgspec.json.encode(found[id_]).decode()
            save_digest(connection, id_, version + stamps[id_], data)
    return found


def keep_digest(store: Store, episode: str) -> None:
    """Store a finished episode's digest now, so that the next report need not read its log."""
    digests_of(store, [episode])


def verdict_in(text: str, action: int) -> bool | None:
    """One action's verdict in a text of `ActionVerdicts`, or None if it has none."""
    return _VERDICTS.get(text[action : action + 1])


def _digest(store: Store, id_: str) -> Digest:
    record = load_record(store, id_)
    found, problem = true_findings(record)
    calls = [event for event in record.log if isinstance(event, ModelCall)]
    messages = set(reviewable_messages(record))
    with store.database.reading() as connection:
        shares = _shares(connection, id_, record) if record.succeeded and record.actions else []
        reviews, answers = stored_reviews(connection, id_), answer_counts(connection, id_)
    return Digest(
        shares=tuple(shares),
        findings=None if problem else Counter(finding.kind for finding in found),
        reviews={
            judge: Counter(kind for review in read.values() for kind in review.faults)
            for judge, read in reviews.items()
            if messages <= read.keys()
        },
        answers=answers,
        verdicts=_verdicts(store, id_, record),
        dropped_settings=tuple(sorted({name for call in calls for name in call.dropped_settings})),
        text_mode=any(call.text_mode for call in calls),
        has_lead=record.start.lead is not None,
    )


def _verdicts(store: Store, id_: str, record: Record) -> ActionVerdicts:
    numbers = range(len(record.actions))

    def text(said: Mapping[int, bool]) -> str:
        return "".join(["-" if n not in said else "y" if said[n] else "n" for n in numbers])

    with store.database.reading() as connection:
        keys = traces(connection, id_)
    judges: dict[str, dict[str, str]] = {key.judge: {} for key in keys}
    for key in keys:
        judges[key.judge][key.version] = text(
            own_verdicts(store, id_, record, key.judge, key.version)
        )
    ledger = text({n: n in record.credit.chain for n in numbers}) if record.has_ledger else ""
    return ActionVerdicts(text(by_definition(record)), ledger, judges)


def _shares(connection: Connection, id_: str, record: Record) -> list[CceShare]:
    began = judge_runs.of_episode(connection, id_)
    shares = [
        _share(record, traced_graph(connection, record, key), began[key])
        for key in traces(connection, id_)
    ]
    return shares + [_share(record, graph) for graph in exact_graphs(connection, id_, record)]


def _share(record: Record, graph: Graph, began: datetime | None = None) -> CceShare:
    about, yes, unjudged = graph.graph, len(marked_actions(graph)), len(marked_actions(graph, None))
    source = CceSource(about["method"], about.get("judge"), about.get("guideline"))
    least, most = yes / len(graph), (yes + unjudged) / len(graph)
    per_turn = len(graph) / turns_of(record)
    return CceShare(source, least, most, per_turn, began, about.get("question"))

"""Each CCE method that needs no judge works in the command, the export and reports' digests."""

import networkx as nx
import pytest

from annotation.methods import CCE_METHODS
from app.analysis.digests import CceSource, digests_of
from tests.analysis.stored import WITHOUT_JUDGE, won
from tests.cli.command import in_process, json_in_process


@pytest.mark.parametrize("name", WITHOUT_JUDGE)
def test_a_method_gives_one_figure_everywhere(sqlite, capfd, tmp_path, name):
    id_, method, file = won(sqlite), CCE_METHODS[name], tmp_path / "graph.graphml"
    found = json_in_process(capfd, "cce", id_, "--method", name)
    assert found["method"] == name and 0 < found["cce"] <= 1

    text = " ".join(in_process(capfd, "cce", id_, "--method", name)[0].split())
    assert method.description in text and f"{method.title} CCE {found['cce']:.3f}" in text

    in_process(capfd, "export", id_, "--method", name, "-o", file)
    exported = nx.read_graphml(file).graph
    assert (exported["method"], exported["cce"]) == (name, found["cce"])

    shares = {share.source: share.least for share in digests_of(sqlite, [id_])[id_].shares}
    assert shares[CceSource(name)] == found["cce"]

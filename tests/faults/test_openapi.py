"""Answers fit the schemas that the API publishes for them."""

import shutil

import jsonschema

from tests.faults.parsers import FROZEN
from tests.serving import serving


def test_answers_whose_parts_share_a_name_each_fit_their_own_schema(tmp_path):
    with serving(f"sqlite:///{shutil.copy(FROZEN / 'store.sqlite', tmp_path)}") as served:
        document = served.http.get("/api/openapi.json").json()
        lost = served.store.episodes(status="failed")[0].id
        for path in (
            "/api/episodes/{episode}/analysis",
            "/api/studies/{name}/report",
            "/api/sweeps/{name}",
            "/api/sweeps/{name}/report",
        ):
            answer = served.http.get(path.format(episode=lost, name="frozen") + "?given_by=model")
            [content] = document["paths"][path]["get"]["responses"]["200"]["content"].values()
            schema = content["schema"] | {"components": document["components"]}
            jsonschema.Draft202012Validator(schema).validate(answer.raise_for_status().json())

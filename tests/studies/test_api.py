import threading

import msgspec

from app import studies as st
from app.analysis import find_judge
from app.web.security import Access
from tests.loopback import Loopback
from tests.mock_judge import mock_judge
from tests.serving import PATIENCE, serving, wait_until
from tests.studies.studying import work

AT = "/api/studies/pilot"


def test_the_owner_runs_a_study_through_the_api(sqlite_url):
    asked, may_answer = threading.Event(), threading.Event()

    def respond(request):
        asked.set()
        may_answer.wait(PATIENCE)
        return mock_judge()(request)

    with (
        Loopback(respond) as model,
        serving(sqlite_url, judges=[find_judge("openai/mock", model.url)]) as served,
    ):
        http, store = served.http, served.store

        def post(path, body=None, status=200, **options):
            response = http.post(path, json=body, **options)
            assert response.status_code == status, response.text
            return response.json()

        design = {"name": "pilot", "teams": ["scripted"], "size": 4, "raters_per_action": 2}
        post("/api/studies", design | {"guideline": "folder/mine.md"}, 400)
        post("/api/studies", design | {"sample": 4}, 422)
        assert post("/api/studies", design | {"hold_out": 0.5}, 201)["held_out_episodes"] == 1
        post("/api/studies", design, 409)
        assert http.get("/api/studies/nothing").status_code == 404

        links = post(f"{AT}/invite", {"raters": ["first", "second"]}, 201)
        for link, answer in zip(links, ("yes", "no"), strict=True):
            base, _, token = link["link"].partition("/annotate/")
            assert base == served.url and "only on this machine" in link["warning"]
            work(store, st.rater_by_token(store, token), answer)
            assert token not in http.get(AT).text
        assert post(f"{AT}/revoke", {"rater": "first"})["raters"][0]["status"] == "revoked"
        tie, _ = http.get(f"{AT}/ties").json()
        assert post(f"{AT}/ties/{tie['position']}", {"answer": "no"})["answer"] == "no"

        post(f"{AT}/judge", {"judge": "openai/mock", "api_base": model.url}, 422)
        post(f"{AT}/judge", {"judge": "judge.yaml"}, 400)
        post(f"{AT}/judge", {"judge": "openai/mock", "guideline": "mine.md"}, 400)
        post(f"{AT}/judge", {"judge": "openai/mock"}, 202)
        # No deadline of its own: the first call imports litellm, which is slow under load.
        asked.wait()
        post(f"{AT}/judge/stop", status=202)
        may_answer.set()
        assert "Stopped on request." in wait_until(
            lambda: http.get(f"{AT}/judge").json()[0]["error"]
        )
        assert len(model.requests) == 1
        post(f"{AT}/judge", {"judge": "openai/mock"}, 202)
        wait_until(lambda: http.get(f"{AT}/judge").json()[0]["status"] != "running")
        assert http.get(f"{AT}/judge").json()[0]["error"] is None
        expected = st.study_report(store, st.find_study(store, "pilot"))
        assert http.get(f"{AT}/report").content == msgspec.json.encode(expected)
        assert expected.judges[0].judged == 2
        assert http.get(f"{AT}/report?held_out=true").status_code == 409
        assert post(f"{AT}/open")["opened_at"]
        assert http.get(f"{AT}/report?held_out=true").json()["labels"] == 4

        download = http.get(f"{AT}/labels")
        assert 'filename="pilot-labels.csv"' in download.headers["content-disposition"]
        # Larger than other requests may be.
        assert post(f"{AT}/labels", content=download.content + b"\n" * 70_000)["unchanged"] == 9
        assert http.get("/api/studies").json()[0]["labels"] == {"person": 8, "model": 0}
        assert f"{AT.replace('pilot', '{name}')}/report" in http.get("/api/openapi.json").text


def test_behind_a_public_url_studies_need_the_owner_and_links_begin_with_it(sqlite_url):
    access = Access.of("127.0.0.1", "https://sandbox.example.org")
    with serving(sqlite_url, access=access) as served:
        assert served.http.get("/api/studies").status_code == 401
        served.http.headers["Authorization"] = f"Bearer {access.token}"
        served.http.post("/api/studies", json={"name": "pilot", "size": 4})
        (link,) = served.http.post(f"{AT}/invite", json={"raters": ["first"]}).json()
    assert link["link"].startswith("https://sandbox.example.org/annotate/")
    assert link["warning"] is None


def test_links_begin_with_the_address_of_the_last_server(store):
    assert st.link_base(store) == st.LinkBase("http://127.0.0.1:8000", False)
    st.record_server_url(store, "https://sandbox.example.org", "http://127.0.0.1:81")
    assert st.link_base(store) == st.LinkBase("https://sandbox.example.org", True)
    st.record_server_url(store, None, "http://127.0.0.1:82")
    assert st.link_base(store).link("t") == "http://127.0.0.1:82/annotate/t"
    assert "serve --public-url" in st.link_base(store).warning
    assert st.link_base(store, "https://other.example.org").warning is None

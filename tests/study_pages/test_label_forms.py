"""Names and columns as they are given to a study's forms and routes."""

from app import studies
from tests.serving import serving
from tests.study_pages.labelling import Page


def test_names_keep_their_commas_and_an_upload_takes_its_columns(database):
    with serving(database) as served:
        store, post = served.store, served.http.post
        study = studies.create_study(store, studies.StudyDesign("pilot", size=4))
        post("/studies/pilot/invite", data={"names": "Smith, Jane\r\nsecond; third\r\n"})
        raters = studies.study_summary(store, study).raters
        assert {rater.name for rater in raters} == {"Smith, Jane", "second; third"}

        def table(marks):
            items = (row["item"] for row in studies.export_rows(store, study, blank=True))
            return 'what,"mock, a",b,long\n' + "".join(f"{item},{marks},1\n" for item in items)

        def stored():
            return {(row["rater"], row["label"]) for row in studies.label_rows(store, study)}

        def upload(marks, status, **fields):
            files = {"file": ("wide.csv", table(marks))}
            answer = post("/studies/pilot/import", files=files, data={"given_by": "model"} | fields)
            return Page(answer, status)["said"]["text"]

        assert "The columns are" in upload("1,0", 422) and not stored()
        named = {"item": "what", "rater": "mock, a\r\nb"}
        assert "Imported 8 labels" in upload("1,0", 200, **named)
        assert stored() == {("mock, a", "yes"), ("b", "no")}
        assert "Replaced 4 labels" in upload("1,1", 200, **named, replace="yes")

        query = {"given_by": "model", "item": "what", "rater": ["mock, a", "b"], "replace": True}
        answer = post("/api/studies/pilot/labels", params=query, content=table("0,0"))
        assert answer.json()["replaced"] == 8 and stored() == {("mock, a", "no"), ("b", "no")}

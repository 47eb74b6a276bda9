"""Clients are generated from the names of the API's schemas, so none may go."""

PUBLISHED = """
Accepted Call ChatHit Choices ControlRequest EpisodeInfo EpisodePage Estimate Event FindingHit
ForkRequest Health Imported Invitation InviteRequest Job JobRequest JudgeCall.JudgeCall
JudgeCall.Usage JudgeEstimate JudgeRun Judges JudgingEstimate PastTurn Planned.Planned Problem
Progress.Planned Progress.Progress RaterSummary Replacement Report.Answers Report.Comparison
Report.Difference Report.Figure Report.Flags Report.JudgeOrder Report.Pair Report.Report Report.Row
Report.Source Report.Spread Results_ChatHit_ Results_FindingHit_ ResumeRequest RevokeRequest
SeatBriefing SeatCall SeatLink SeatView SettleRequest StartRequest StudyDesign StudyJudgeRequest
StudyReport.Agreement StudyReport.Alpha StudyReport.Disagreement StudyReport.Estimate
StudyReport.JudgeRow StudyReport.Pair StudyReport.RaterRow StudyReport.Source
StudyReport.StudyReport StudyReport.TeamEstimate StudySummary Summary.Audit Summary.ChatReview
Summary.Edge Summary.Figures Summary.HandOver Summary.MethodView Summary.Node Summary.Progress
Summary.Spent Summary.Summary Summary.TeamPart Summary.TitledFinding SweepListing.SweepListing
TaskDetail TaskSummary Tie Turn Usage
"""


def test_every_schema_keeps_its_published_name(shared):
    schemas = shared.http.get("/api/openapi.json").json()["components"]["schemas"]
    missing = set(PUBLISHED.split()) - set(schemas)
    assert not missing, "If you renamed a class, add it to _SCHEMA_NAMES in app/web/responses.py."

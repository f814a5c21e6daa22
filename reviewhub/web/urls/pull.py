"""Below a pull request's address."""

from django.urls import include, path, re_path
from django.views.generic import RedirectView

from reviewhub.web.views import files, pull
from reviewhub.web.views.actions import areas, findings, people, reviews, triage

urlpatterns = [
    path("files", files.listing, name="pull-files"),
    path("files/<int:file_id>", files.one_file, name="pull-file"),
    path("viewed", files.mark_viewed, name="mark-viewed"),
    path("activity", pull.activity, name="pull-activity"),
    path("assign", people.assign, name="assign"),
    path("enrol", people.enrol_and_assign, name="enrol-and-assign"),
    path("unassign", people.unassign, name="unassign"),
    path("claim", people.claim, name="claim"),
    path("release", people.release, name="release"),
    path("hand-over", people.hand_over, name="hand-over"),
    path("snooze", people.snooze, name="snooze"),
    path("wake", people.wake, name="wake"),
    path("review", reviews.review, name="review"),
    path("send-back", reviews.send_back, name="send-back"),
    path("dismiss-objection", reviews.dismiss_objection, name="dismiss-objection"),
    path("escalate", reviews.escalate, name="escalate"),
    path("answer-question", reviews.answer_question, name="answer-question"),
    path("withdraw-question", reviews.withdraw_question, name="withdraw-question"),
    path("start-ci", triage.start_ci, name="start-ci"),
    path("add-label", triage.add_label, name="add-label"),
    path("remove-label", triage.remove_label, name="remove-label"),
    path("add-area", areas.add, name="add-area"),
    path("remove-area", areas.remove, name="remove-area"),
    path("undo-area", areas.undo, name="undo-area"),
    path("expedite", triage.expedite, name="expedite"),
    path("stop-expediting", triage.stop_expediting, name="stop-expediting"),
    path("close-as-duplicate", triage.close_as_duplicate, name="close-as-duplicate"),
    path("reopen", triage.reopen, name="reopen"),
    path("refresh", triage.refresh, name="refresh"),
    path("retry-delivery", triage.retry_delivery, name="retry-delivery"),
    path("dismiss", findings.dismiss, name="dismiss"),
    path("restore", findings.restore, name="restore"),
    path("answer-finding", findings.answer, name="answer-finding"),
    path("accept-answer", findings.accept_answer, name="accept-answer"),
    path("reopen-finding", findings.reopen, name="reopen-finding"),
    path("analyse", findings.analyse_again, name="analyse-again"),
    path("", include("reviewhub.web.urls.package")),
    path("", include("reviewhub.web.urls.roadmap")),
    path("", include("reviewhub.web.urls.own_findings")),
    path("", include("reviewhub.web.urls.model_review")),
    # GitHub's other tabs lead to the nearest of ours.
    re_path(r"^(?:commits(?:/[0-9a-f]+)?|checks)$", RedirectView.as_view(pattern_name="pull-activity")),
    re_path(r"^(?:files|changes)(?:/[0-9a-f.]+)?$", RedirectView.as_view(pattern_name="pull-files")),
]

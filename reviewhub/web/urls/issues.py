from django.urls import URLPattern, URLResolver, include, path

from reviewhub.web.views import issue, issue_labelling, issue_queue
from reviewhub.web.views.actions import issues

# Named like a pull request's, so that the two pages can share their forms.
actions = [
    path("add-label", issues.add_label, name="add-label"),
    path("remove-label", issues.remove_label, name="remove-label"),
    path("assign", issues.assign, name="assign"),
    path("unassign", issues.unassign, name="unassign"),
    path("close-as-duplicate", issues.close_as_duplicate, name="close-as-duplicate"),
    path("reopen", issues.reopen, name="reopen"),
    path("tell-apart", issues.tell_apart, name="tell-apart"),
    path("untell-apart", issues.untell_apart, name="untell-apart"),
    path("escalate", issues.escalate, name="escalate"),
    path("answer-question", issues.answer_question, name="answer-question"),
    path("withdraw-question", issues.withdraw_question, name="withdraw-question"),
    path("retry-delivery", issues.retry_delivery, name="retry-delivery"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("issues", issue_queue.queue, name="issues"),
    path("issues/status", issue_queue.status, name="issues-status"),
    path("issues/label", issue_labelling.add, name="label-issues"),
    path("issues/unlabel", issue_labelling.remove, name="unlabel-issues"),
    path("issues/<int:number>", issue.issue, name="issue"),
    path("issues/<int:number>/", include((actions, "issue"))),
]

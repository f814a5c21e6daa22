"""Below a pull request's address."""

from django.urls import path

from reviewhub.web.views import own_findings
from reviewhub.web.views.actions import own_findings as actions

urlpatterns = [
    path("findings/new", own_findings.add, name="add-finding"),
    path("findings/<slug:fingerprint>/edit", own_findings.edit, name="edit-finding"),
    path("withdraw-finding", actions.withdraw, name="withdraw-finding"),
    path("mark-fixed", actions.mark_fixed, name="mark-fixed"),
    path("mark-not-fixed", actions.mark_not_fixed, name="mark-not-fixed"),
]

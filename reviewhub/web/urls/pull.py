"""Below a pull request's address."""

from django.urls import path, re_path
from django.views.generic import RedirectView

from reviewhub.web.views import actions, pull

urlpatterns = [
    path("files", pull.files, name="pull-files"),
    path("files/<int:file_id>", pull.one_file, name="pull-file"),
    path("activity", pull.activity, name="pull-activity"),
    path("assign", actions.assign, name="assign"),
    path("enrol", actions.enrol_and_assign, name="enrol-and-assign"),
    path("unassign", actions.unassign, name="unassign"),
    path("review", actions.review, name="review"),
    path("dismiss", actions.dismiss, name="dismiss"),
    path("restore", actions.restore, name="restore"),
    path("analyse", actions.analyse_again, name="analyse-again"),
    # GitHub's other tabs lead to the nearest of ours.
    re_path(r"^(?:commits(?:/[0-9a-f]+)?|checks)$", RedirectView.as_view(pattern_name="pull-activity")),
    re_path(r"^(?:files|changes)(?:/[0-9a-f.]+)?$", RedirectView.as_view(pattern_name="pull-files")),
]

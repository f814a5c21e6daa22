"""Below a pull request's address."""

from django.urls import path

from reviewhub.web.views import roadmap
from reviewhub.web.views.actions import roadmap as actions

urlpatterns = [
    path("roadmap", roadmap.roadmap, name="pull-roadmap"),
    path("correct-item", actions.correct, name="correct-item"),
    path("undo-item", actions.undo, name="undo-item"),
]

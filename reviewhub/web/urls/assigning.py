from django.urls import path

from reviewhub.web.views import distributions, settings

urlpatterns = [
    path("pulls/distribute", distributions.preview, name="distribute"),
    path("pulls/distribute/confirm", distributions.confirm, name="distribute-confirm"),
    path("settings/automatic-assignment", settings.switch_automatic_assignment, name="automatic-assignment"),
]

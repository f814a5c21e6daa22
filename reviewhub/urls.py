from django.urls import include, path

from reviewhub.api import webhooks

urlpatterns = [
    path("-/webhook", webhooks.receive, name="webhook"),
    path("api/v1/", include("reviewhub.api.urls")),
    path("", include("reviewhub.web.urls")),
]

handler400 = "reviewhub.web.views.errors.bad_request"
handler403 = "reviewhub.web.views.errors.forbidden"
handler404 = "reviewhub.web.views.errors.not_found"

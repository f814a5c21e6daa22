from django.urls import path

from reviewhub.web.views.admin import access, github, status

urlpatterns = [
    path("status", status.status, name="status"),
    path("status/ask-github", status.ask_github, name="ask-github"),
    path("status/retry", status.retry, name="retry-jobs"),
    path("status/retry/<int:job_id>", status.retry, name="retry-jobs"),
    path("github", github.credentials, name="credentials"),
    path("github/<slug:name>", github.save, name="save-credential"),
    path("github/<slug:name>/remove", github.remove, name="remove-credential"),
    path("access", access.access, name="access"),
    path("access/admins", access.set_admin, name="set-admin"),
    path("access/bots", access.set_machine_user, name="set-machine-user"),
    path("access/reading", access.set_anonymous_reading, name="set-anonymous-reading"),
    path("access/invite", access.invite, name="invite"),
]

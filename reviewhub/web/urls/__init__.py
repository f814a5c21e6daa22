from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter

from reviewhub.web.forms import HANDLE
from reviewhub.web.views import (
    inbox,
    matches,
    model_settings,
    pull,
    queue,
    repositories,
    rules,
    settings,
    site,
    track_record,
)


class RepositoryName(StringConverter):
    regex = r"(?!-/)[\w.-]+/[\w.-]+"


class Handle(StringConverter):
    regex = HANDLE


register_converter(RepositoryName, "repository")
register_converter(Handle, "handle")

# These follow GitHub's own paths, so that swapping the host in a link works.
repository_patterns: list[URLPattern | URLResolver] = [
    path("pulls", queue.queue, name="queue"),
    path("pulls/status", queue.status, name="queue-status"),
    path("pulls/assign", queue.assign_many, name="assign-many"),
    path("pull/<int:number>", pull.findings, name="pull"),
    path("pull/<int:number>/", include("reviewhub.web.urls.pull")),
    path("sync", repositories.sync_now, name="sync"),
    path("rules", rules.of_repository, name="repository-rules"),
    path("rules/choose", rules.choose_standards, name="choose-standards"),
    path("", include("reviewhub.web.urls.roster")),
    path("", include("reviewhub.web.urls.roster_files")),
    path("", include("reviewhub.web.urls.areas")),
    path("", include("reviewhub.web.urls.assigning")),
    path("", include("reviewhub.web.urls.nominations")),
    path("", include("reviewhub.web.urls.related")),
    path("", include("reviewhub.web.urls.issues")),
    path("", include("reviewhub.web.urls.insights")),
    path("", include("reviewhub.web.urls.slack")),
    path("roster/track-record", track_record.track_record, name="track-record"),
    path("settings", settings.edit, name="settings"),
    path("settings/model", model_settings.edit, name="model-settings"),
    path("settings/model/off", model_settings.switch_off, name="switch-model-off"),
    path("settings/remove", settings.remove, name="remove-repository"),
    path("settings/log", settings.log, name="log"),
]

# No owner can be called "-", so our own pages never hide a repository.
urlpatterns = [
    path("", repositories.home, name="home"),
    path("healthz", site.health, name="health"),
    path("readyz", site.readiness, name="readiness"),
    path("metrics", site.prometheus, name="metrics"),
    path("-/inbox", inbox.inbox, name="inbox"),
    path("-/find", matches.find, name="find"),
    path("-/authors", inbox.find_author, name="find-author"),
    path("-/authors/<handle:handle>", inbox.author, name="author"),
    path("-/pulls", repositories.queues, name="queues"),
    path("-/repositories", repositories.listing, name="repositories"),
    path("-/add", repositories.add, name="add-repository"),
    path("-/rules", rules.built_in, name="rules"),
    path("-/theme", site.choose_theme, name="theme"),
    path("-/", include("reviewhub.web.urls.accounts")),
    path("-/", include("reviewhub.web.urls.admin")),
    path("<repository:full_name>", repositories.overview, name="repository"),
    path("<repository:full_name>/", include(repository_patterns)),
]

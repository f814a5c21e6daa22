"""A repository that ReviewHub follows, with a fixed cast on its roster."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from reviewers import identity
from reviewhub.accounts.models import ApiToken
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls import work
from reviewhub.pulls.models import Origin, Repository
from reviewhub.workflow.actions import accounts, roster_imports
from tests.support.jobs import run_jobs
from tests.support.repos import noreply

NAME = "acme/widgets"
ROSTER = """
Committers
- @committer: Releases
Reviewers
- @reviewer: Scheduler
- @second-reviewer: Docs
Emeritus
- @retired
"""
FILES = {
    "widgets/__init__.py": "",
    "widgets/core.py": "def spin():\n    return 1\n",
    "widgets/cli.py": "from widgets.core import spin\n\nspin()\n",
}
CLEAN = {"widgets/core.py": "def spin():\n    return 2\n"}
BROKEN_IMPORT = {"widgets/core.py": "def turn():\n    return 1\n"}


class Project:
    def __init__(self, git):
        self.git = git
        git.commit(FILES, "Start", author=noreply("founder"))
        self.repository = add_repository(str(git.path), actor=Origin.COMMAND, name=NAME)
        self.set_public(True)
        self.admin = accounts.account_for("admin", make_admin=True)
        self.author, self.outsider = identity.for_handle("author"), identity.for_handle("outsider")

    def import_roster(self, text=ROSTER):
        page = roster_imports.read_page(text.encode(), None)
        roster_imports.import_page(self.repository, actor=Origin.COMMAND, page=page)
        self.repository.refresh_from_db()

    def person(self, handle):
        return identity.for_handle(handle)

    def set_public(self, is_public):
        Repository.objects.filter(pk=self.repository.pk).update(is_public=is_public)

    def propose(self, number, files=CLEAN, title="Spin faster", *, by="author", days_ago=1):
        at = timezone.now() - timedelta(days=days_ago)
        self.git.push_pull(number, files, title, author=noreply(by), at=at)

    def open(self, number=1, *arguments, **details):
        self.propose(number, *arguments, **details)
        self.sync()
        return self.pull(number)

    def push(self, number, files):
        self.git.push_pull(number, files, "More", onto=f"refs/pull/{number}/head")
        self.sync()
        return self.pull(number)

    def merge(self, number):
        self.git.git("merge", "--quiet", "--no-ff", "--no-edit", f"refs/pull/{number}/head")
        self.sync()

    def sync(self):
        work.request_sync(self.repository)
        run_jobs()

    def pull(self, number=1):
        return self.repository.pulls.get(number=number)

    def browser_of(self, handle):
        client = Client()
        if handle:
            client.force_login(self.person(handle))
        return client

    def api_of(self, handle):
        return api_of(handle)


def api_of(handle):
    token = ApiToken.objects.issue(identity.for_handle(handle)) if handle else None
    return Api(Client(headers={"Authorization": f"Bearer {token}"} if token else {}))


class Api:
    def __init__(self, client):
        self.client = client

    def get(self, path, **query):
        return self.client.get(f"/api/v1/repos/{NAME}{path}", query)

    def post(self, path, /, **body):
        return self.client.post(f"/api/v1/repos/{NAME}{path}", body, content_type="application/json")

    def delete(self, path):
        return self.client.delete(f"/api/v1/repos/{NAME}{path}")

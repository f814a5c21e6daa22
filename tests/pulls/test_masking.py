"""A secret's value is in no page, API reply or database row."""

import hashlib

from django.apps import apps
from django.core import serializers

from reviewhub.analysis.secrets import MASK
from reviewhub.git.command import GitError
from reviewhub.git.diff import parse_hunks
from reviewhub.pipeline import analyze
from tests.support.github.syncing import follow, sync


def random_looking(seed, length):
    return hashlib.sha512(seed.encode()).hexdigest()[:length]


TOKEN = f"ghp_{random_looking('token', 36)}"
PASSWORD = random_looking("password", 20)  # Only its variable's name gives it away.
KEY_LINES = [random_looking(seed, 64) for seed in "ab"]
KEY = "\n".join(["-----BEGIN PRIVATE" + " KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----\n"])
SECRETS = (TOKEN, PASSWORD, *KEY_LINES)
FILES = {"settings.py": f'password = "{PASSWORD}"\nprint(undefined, "{TOKEN}")\n', "id.pem": KEY}


def leaks(pull, client):
    rows = [row for model in apps.get_models() for row in model.objects.all()]
    api = f"/api/v1/repos/{pull.repository}/pulls"
    pages = [f"{pull.get_absolute_url()}{tab}" for tab in ("", "/files", "/activity")]
    comments = [client.get(url) for url in (*pages, pull.repository.get_absolute_url(), api, f"{api}/1")]
    assert {reply.status_code for reply in comments} == {200}
    everything = serializers.serialize("json", rows) + "".join(reply.text for reply in comments)
    return [secret for secret in SECRETS if secret in everything]


def test_what_comes_from_github_is_masked_in_whatever_order_it_comes(db, github, client):
    hosted = github.create_repository()
    remote = hosted.open_pull({"early.py": f'print(undefined, "{PASSWORD}")\n'})
    remote.edit(title=f"Log in with {PASSWORD}", body=f"Run with {TOKEN}.")
    remote.comment("bob", f"Is {PASSWORD} real?")
    repository = follow(hosted)
    assert leaks(repository.pulls.get(), client) == [PASSWORD]
    assert "a GitHub token" in repository.pulls.get().revision.findings.get(rule="security/secret").what

    remote.push(FILES)
    assert leaks(sync(repository).pulls.get(), client) == []

    remote.comment("bob", f"Please revoke --password={PASSWORD}.")
    remote.review("bob", "COMMENTED", body=f"And {KEY_LINES[0]}, and {TOKEN}")
    remote.push({"settings.py": f'log_in("{PASSWORD}")\n'})
    pull = sync(repository).pulls.get()

    assert leaks(pull, client) == []
    assert pull.title == f"Log in with {MASK}"


def test_what_people_write_here_is_masked(project, client):
    pull = project.open(1, FILES, f"Add {TOKEN}")
    reviewer, finding = project.api_of("reviewer"), pull.revision.findings.first()

    comments = [
        reviewer.post("/pulls/1/reviews", verdict="comment", head=pull.head, body=f"Drop {PASSWORD}"),
        reviewer.post(f"/pulls/1/findings/{finding.fingerprint}/dismiss", reason=f"{PASSWORD} is old"),
        project.api_of("author").post("/pulls/1/comments", body=f"I use {TOKEN}"),
    ]

    assert [reply.status_code for reply in comments] == [200] * 3
    assert leaks(pull, client) == []


def test_a_masked_diff_keeps_its_lines(project):
    signed = f"+{random_looking('signed', 20)}"
    files = FILES | {"odd.txt": f'token = "{signed}"\n{signed[1:]}\n'}

    stored = {file.path: file.patch for file in project.open(1, files).revision.files.all()}

    lines = {path: [line.text for line in parse_hunks(patch)[0].lines] for path, patch in stored.items()}
    assert {path: len(each) for path, each in lines.items()} == {"settings.py": 2, "id.pem": 4, "odd.txt": 2}
    assert lines["settings.py"][0] == f'password = "{MASK}"'


def test_an_error_is_masked(project, client, monkeypatch):
    def fail(*arguments):
        raise GitError(f"fatal: bad header {TOKEN}")

    monkeypatch.setattr(analyze, "analyze", fail)
    pull = project.open(1)

    assert pull.revision.error == f"git failed: fatal: bad header {MASK}"
    assert leaks(pull, client) == []

import json
import stat
import threading
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from reviewhub.accounts import site
from reviewhub.accounts.models import ApiToken, GitHubToken
from reviewhub.errors import BadInput
from reviewhub.operations.backups import tables
from reviewhub.operations.backups.restoring import restore
from reviewhub.operations.backups.saving import back_up
from reviewhub.pulls.models import PullRequest, Repository, SlackChannel
from reviewhub.workflow.actions import reviews
from reviewhub.workflow.actions import site as site_actions
from reviewhub.workflow.slack import digests
from tests.support import slack
from tests.support.github.writing import Desk
from tests.support.project import BROKEN_IMPORT
from tests.support.stored import StoredRepository, person

pytestmark = pytest.mark.django_db(transaction=True)


def wipe():
    call_command("flush", interactive=False, inhibit_post_migrate=True)


def all_values():
    """Read by the models themselves, so that it does not share a mistake with the backup."""
    ours = [
        each for each in apps.get_models(include_auto_created=True) if each._meta.app_label in tables.OUR_APPS
    ]
    return {each._meta.label: list(each._base_manager.order_by("pk").values()) for each in ours}


def test_a_restore_gives_equal_data_and_without_the_key_loses_only_credentials(project, settings, tmp_path):
    pull = project.open(1, BROKEN_IMPORT, "Ünï \N{SNOWMAN} 'quoted' \\ \"so\" %s")
    reviews.mark_ready(pull.pk, actor=person("reviewer"), seen_head=pull.head, note="Line\r\nby line")
    site_actions.set_credential(
        site.Credential.GITHUB, {"GITHUB_TOKEN": "a-stored-token"}, actor=project.admin
    )
    script = project.api_of("reviewer")
    shown, before = script.get("/pulls/1").json()["report"], all_values()

    back_up(path := tmp_path / "backup.zip")
    wipe()
    restore(path)

    assert all_values() == before
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert not [secret for secret in (settings.SECRET_KEY, "a-stored-token") if secret.encode() in content]
    assert site.Credential.GITHUB.read()[0] == "a-stored-token"

    settings.SECRET_KEY = "another key"
    assert script.get("/pulls/1").json()["report"] == shown
    assert not any(site.Credential.GITHUB.read())
    assert "Enter it again" in project.browser_of("admin").get("/-/github").text
    assert project.open(2).pk > pull.pk


def test_a_backup_is_of_one_moment_and_holds_no_writer_up(monkeypatch, tmp_path):
    stored = StoredRepository()
    stored.open(1)
    read_rows = tables.read_rows

    def write():
        stored.open(2)
        ApiToken.objects.issue(person("newcomer"))
        connection.close()

    def read_while_another_writes(table):
        if table._meta.model_name == "event":
            (writer := threading.Thread(target=write)).start()
            writer.join()
        return read_rows(table)

    monkeypatch.setattr(tables, "read_rows", read_while_another_writes)
    back_up(path := tmp_path / "backup.zip")
    assert PullRequest.objects.count() == 2
    wipe()
    restore(path)

    assert PullRequest.objects.get().number == 1


def test_what_was_under_way_is_not_sent_again(github, monkeypatch, tmp_path):
    clock, desk = slack.Clock(monkeypatch), Desk(github, pulls=1)
    with slack.SlackServer() as server:
        slack.add_channel(desk.repository, server.url())
        clock.go_to(SlackChannel.objects.get().next_digest_at)
        desk.say("Once.")
        slack.expedite(desk.pull())
        back_up(path := tmp_path / "backup.zip")
        desk.finish()
        digests.queue_due()
        clock.send_all()
        posted = server.texts()
        assert len(posted) == 2
        wipe()

        _, held_back = restore(path)
        desk.read()
        desk.finish()
        digests.queue_due()
        clock.send_all()

        assert (held_back, desk.said, server.texts()) == (2, ["Once."], posted)
        assert desk.fates[0].startswith("kept: It was under way in the backup")
        assert GitHubToken.objects.usable().exists()
        desk.say("And on.")
        desk.finish()
        assert desk.said == ["Once.", "And on."]


def test_an_empty_database_replaces_no_backup(tmp_path):
    back_up(path := tmp_path / "backup.zip")
    StoredRepository().open(1)
    back_up(path)
    wipe()

    with pytest.raises(BadInput, match="This database is empty"):
        back_up(path)

    assert restore(path)[0].tables["pulls.pullrequest"].rows == 1


def rewritten(path, name, change):
    with ZipFile(path) as archive:
        files = {each: archive.read(each) for each in archive.namelist()}
    with ZipFile(copy := path.with_name("changed.zip"), "w") as archive:
        for each, content in (files | {name: change(files[name])}).items():
            archive.writestr(each, content)
    return copy


def with_manifest(path, **changes):
    return rewritten(path, "manifest.json", lambda text: json.dumps(json.loads(text) | changes))


def test_a_bad_file_is_refused_and_nothing_is_lost(tmp_path):
    StoredRepository().open(1)
    back_up(path := tmp_path / "backup.zip")
    (notes := tmp_path / "notes.txt").write_text("Mine")
    (cut := tmp_path / "cut.zip").write_bytes(path.read_bytes()[:-500])

    for target, words in {
        notes: "is no backup",
        tmp_path: "is no backup",
        notes / "x": "cannot be written",
    }.items():
        with pytest.raises(BadInput, match=words):
            back_up(target)
    with pytest.raises(BadInput, match="overwrites nothing"):
        restore(path)
    wipe()
    people = "tables/reviewers.person.jsonl"
    for make, words in [
        (lambda: notes, "is no backup"),
        (lambda: cut, "is damaged"),
        (lambda: tmp_path / "absent", "cannot be read"),
        (lambda: rewritten(path, people, lambda rows: rows.partition(b"\n")[2]), "are missing"),
        (lambda: with_manifest(path, format=2), "newer version"),
        (lambda: with_manifest(path, migrations={"pulls": "9999_later"}), "newer version"),
    ]:
        with pytest.raises(BadInput, match=words):
            restore(make())
        assert not Repository.objects.exists()

    assert notes.read_text() == "Mine"
    assert restore(path)[0].tables["pulls.pullrequest"].rows == 1

"""`backup`, `restore`, `doctor` and `web`, as real processes."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.installation import Installation, http


@pytest.fixture
def installation(tmp_path):
    with closing(Installation(tmp_path / "one")) as made:
        yield made


def test_a_damaged_database_is_named_in_one_line(installation):
    (data := installation.folder / "data").mkdir()
    (data / "reviewhub.sqlite3").write_text("garbage\n" * 1_000)

    assert "file is not a database" in installation.refusal("backup", "backup.zip")
    checked = installation.run("doctor", "--retry")
    assert (checked.returncode, "Traceback" in checked.stderr) == (1, False)
    assert "FAIL  Database: file is not a database" in checked.stdout


def test_a_backup_of_nothing_replaces_no_other(installation):
    installation.output("token", "create", "lead")
    installation.output("backup", path := installation.folder / "backup.zip")
    saved, elsewhere = path.read_bytes(), str(installation.folder / "new")

    assert "There is no database" in installation.refusal("backup", path, REVIEWHUB_DATA_DIR=elsewhere)
    assert path.read_bytes() == saved
    assert installation.run("restore", path, REVIEWHUB_DATA_DIR=elsewhere).returncode == 0
    mistyped = installation.run("backup", "other.zip", REVIEWHUB_DATA_DIR=f"{elsewhere}-typo")
    assert "this backup is empty" in mistyped.stderr


def test_a_refused_restore_upgrades_nothing(installation):
    installation.output("token", "create", "lead")
    installation.output("migrate", "sessions", "zero")
    installation.output("backup", "backup.zip")

    assert "overwrites nothing" in installation.refusal("restore", "backup.zip")
    with closing(sqlite3.connect(installation.folder / "data/reviewhub.sqlite3")) as database:
        assert not database.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()


def test_web_times_requests_also_when_it_starts_with_no_admin(installation):
    installation.env["REVIEWHUB_WEB_PROCESSES"] = "1"
    url = installation.start("web", "--port", "0").wait_for(r"one-use link: (\S+?)/-/")
    token = installation.output("token", "create", "lead", "--admin")
    http().get(f"{url}/api/v1/inbox", timeout=30)

    metrics = http().get(f"{url}/metrics", headers={"Authorization": f"Bearer {token}"}, timeout=30)

    assert "reviewhub_request_seconds_count" in metrics.text

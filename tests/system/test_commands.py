import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.project import FILES, NAME


def test_sync_wait_starts_a_worker_and_returns_when_all_is_up_to_date(installation, source, roster_file):
    installation.output("add", source.path, "--name", NAME)
    installation.output("roster", "import", roster_file)

    result = installation.run("sync", "--wait")

    assert (result.returncode, result.stdout) == (0, "")
    assert "1 open, up to date" in result.stderr
    web = installation.start("web", "--port", "0")
    pull = installation.api(web.wait_for(r"running at (\S+)\."), NAME, "reviewer").get("/pulls/1")
    assert (pull["analysis"], pull["stage"], pull["suggestions"][0]["handle"]) == (
        "done",
        "needs_reviewer",
        "reviewer",
    )


def test_sync_wait_reports_a_token_that_has_stopped_working(installation, github):
    github.create_repository(NAME, FILES)
    installation.env |= {"REVIEWHUB_GITHUB_URL": github.url, "GITHUB_TOKEN": github.token}
    installation.output("add", NAME)

    result = installation.run("sync", "--wait", GITHUB_TOKEN="revoked")

    assert result.returncode == 2
    assert "Set GITHUB_TOKEN" in result.stderr.splitlines()[-1]


def test_a_dry_run_prints_the_people_and_needs_no_database(unused_installation, roster_file):
    printed = unused_installation.output("roster", "import", roster_file, "--dry-run", "--format", "json")

    assert json.loads(printed)["people"][0] == {
        "handle": "committer",
        "role": "committer",
        "areas": ["Releases"],
    }
    assert not list(unused_installation.folder.rglob("*.sqlite3"))


def test_token_create_prints_only_a_token_which_is_not_stored(installation):
    result = installation.run("token", "create", "newcomer")

    assert (result.stdout.count("\n"), result.stderr) == (1, "")
    stored = b"".join(path.read_bytes() for path in installation.folder.rglob("*.sqlite3*"))
    assert b"newcomer" in stored
    assert result.stdout.strip().encode() not in stored


def test_manage_py_is_the_same_program(installation):
    manage = Path(__file__).parents[2] / "manage.py"

    result = subprocess.run(
        [sys.executable, manage, "check"], env=installation.env, capture_output=True, text=True
    )

    assert "no issues" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        (["add", "."], {}, "is not a git repository"),
        (["add", "not a name"], {}, "Give owner/name"),
        (["serve", NAME, "--port", "0"], {}, "Check the network"),
        (["serve", "--port", "http"], {}, "a port is a number"),
        (["serve", "--demo", NAME], {}, "Give --demo alone"),
        (["serve", "--roster", "missing.md", "--port", "0"], {}, "missing.md cannot be read"),
        (["snyc"], {}, "Did you mean `sync`?"),
        (["sync", "--wiat"], {}, "reviewhub sync --help"),
        (["login-link", "two words"], {}, "not a GitHub handle"),
        (["sync"], {"REVIEWHUB_SYNC_SECONDS": "soon"}, "must be a whole number"),
        (["sync"], {"DATABASE_URL": "postgres://127.0.0.1:9/x"}, "REVIEWHUB_SECRET_KEY must be too"),
        (
            ["sync"],
            {"DATABASE_URL": "postgres://127.0.0.1:9/x", "REVIEWHUB_SECRET_KEY": "k"},
            "Check DATABASE_URL",
        ),
        (["sync"], {"GITHUB_TOKEN_FILE": "missing"}, "GITHUB_TOKEN_FILE names missing"),
    ],
)
def test_bad_input_gets_one_line_of_advice(installation, arguments, variables, advice):
    assert advice in installation.refusal(*arguments, **variables)

import json

import pytest
from django.core.management import call_command

from reviewers.models import Person
from reviewhub.errors import BadInput
from tests.support.project import NAME
from tests.support.stored import StoredRepository


@pytest.fixture
def roster(db, capsys, settings):
    settings.DATA_DIR.mkdir()
    StoredRepository()

    def run(*arguments):
        call_command("roster", *map(str, arguments))
        return capsys.readouterr().out

    return run


def test_a_dry_run_with_a_repository_shows_what_the_import_then_does(roster, tmp_path):
    file = tmp_path / "people"
    file.write_text("handle;areas;capacity\nada;Docs;2\ncommitter\n")

    previewed = json.loads(roster("import", file, "--dry-run", "--repo", NAME, "--format", "json"))

    assert not Person.objects.with_handle("ada")
    assert previewed["people"][0] == {"handle": "ada", "role": "reviewer", "areas": ["Docs"], "capacity": 2}
    assert json.loads(roster("import", file, "--format", "json")) == previewed
    assert "stays a committer" in roster("import", file)
    assert "ada,,reviewer,Docs,,,2," in roster("export", "--format", "csv")


def test_files_are_followed_listed_and_let_go(roster):
    roster("follow", "docs/team.md", "--role", "committer")
    assert roster("follow") == "docs/team.md: not read yet\n"

    roster("follow", "docs/team.md", "--stop")
    with pytest.raises(BadInput, match="not being followed"):
        roster("follow", "docs/team.md", "--stop")

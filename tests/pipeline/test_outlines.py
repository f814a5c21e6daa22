import pytest

from reviewhub.analysis.secrets import MASK
from reviewhub.pulls.outlines import load_outline
from reviewhub.reports.starter.module import as_test_starter, untested
from tests.support.credentials import PASSWORD
from tests.support.github.syncing import follow, sync
from tests.support.stored import StoredRepository

pytestmark = pytest.mark.django_db


def test_each_head_has_its_outline_without_the_secrets_of_its_pull_request(anonymous_github):
    hosted = anonymous_github.create_repository()
    remote = hosted.open_pull({"door.py": f"def unlock(word='{PASSWORD}'): ...\n"})
    remote.edit(body=f'Try it with API_KEY = "{PASSWORD}"')
    repository = follow(hosted)

    first = load_outline(repository.pulls.get())
    remote.push({"tests/test_door.py": "from door import unlock\n\ndef test():\n    assert unlock()\n"})
    second = load_outline(sync(repository).pulls.get())

    assert [symbol.signature for symbol in untested(first)] == [f"(word='{MASK}')"]
    assert f"# word='{MASK}'," in as_test_starter(first)
    assert [symbol.tests for symbol in second.symbols] == [("tests/test_door.py",)]


def test_a_head_that_was_not_outlined_says_so():
    found = load_outline(StoredRepository().open(1))

    assert (found.gaps, found.knows_tests) == (("The public API was not read.",), False)

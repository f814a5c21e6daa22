from dataclasses import replace

import pytest

from reviewhub.analysis.outline import reading
from reviewhub.analysis.outline.reading import outline_of
from reviewhub.analysis.secrets import MASK
from reviewhub.limits import Limits
from reviewhub.reports.starter.module import as_test_starter, untested
from tests.support.credentials import GITHUB_TOKEN, PASSWORD
from tests.support.outlining import edits, outline, patch_of

CODE = "def f(): ...\n"


def test_what_cannot_be_read_is_named_and_nothing_is_claimed_of_it():
    before = dict.fromkeys(["broken.py", "part.py", "large.py"], CODE)
    after = {
        "broken.py": "def f(:\n",
        "part.py": "",
        "large.py": "#" * 200,
        "good.py": CODE,
        "k.cu": "",
        "a.md": "",
    }
    change = replace(patch_of(before, after), fragments=frozenset({"part.py"}))

    found = outline_of(change, Limits(file_bytes=100))

    assert (edits(found), [module.name for module in found.modules]) == ({"good.f": "added"}, ["good"])
    assert found.gaps == (
        "There is no repository to look for tests in, beyond those in the patch.",
        "Not Python, so not outlined: `k.cu`.",
        "Too large, past a limit or not text, so not outlined: `large.py`.",
        "Not parsed, for a syntax error or very new syntax on either side: `broken.py`.",
        "The patch holds only parts of these, so their API was not read: `part.py`.",
    )
    assert untested(found) == []
    assert "may have tests already" in as_test_starter(found)


def test_running_out_of_time_is_a_gap():
    found = outline_of(patch_of({}, {"a.py": CODE}), Limits(analysis_seconds=0))

    assert (found.gaps, found.knows_tests) == (("The outline was not finished within 0 seconds.",), False)


@pytest.mark.logs_errors
def test_a_failure_keeps_what_was_found(monkeypatch):
    monkeypatch.setattr(reading, "tests_touching", None)

    found = outline({}, {"a.py": CODE})

    assert (edits(found), found.knows_tests) == ({"a.f": "added"}, False)
    assert found.gaps == ("The outline was cut short by an internal error (TypeError).",)


def test_a_large_change_keeps_its_removals_and_says_what_it_left_out():
    many = "".join(f"def f{number}(): ...\n" for number in range(reading.MOST_LISTED + 4))

    found = outline({"z.py": "class Gone: ...\n"}, {"a.py": many})

    starter = as_test_starter(found)
    assert (len(found.symbols), found.symbols[-1].name) == (reading.MOST_LISTED, "Gone")
    assert "5 more symbols past the first 2,000 went unlisted." in found.gaps
    assert starter.count("\ndef test_") == reading.MOST_STARTED
    assert "# No starter for 1,899 symbols" in starter
    assert "# - a.f100\n" in starter


def test_credentials_are_masked_wherever_they_are_quoted():
    code = f"""\
        def log_in(user, api_key: str | None = "{PASSWORD}", note="{"word " * 20}{GITHUB_TOKEN}"):
            if user == "{GITHUB_TOKEN}":
                raise ValueError("Do not use {PASSWORD} here")
    """

    found = outline({}, {"a.py": code})

    shown = repr(found) + as_test_starter(found)
    assert PASSWORD[:8] not in shown
    assert GITHUB_TOKEN[:8] not in shown
    assert f'# api_key="{MASK}",' in shown

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewers import roster_page, words
from reviewers.models import Role
from reviewers.roster_page import Entry, UnreadableRoster

PAGE = """Reviewers¶
Reviewers help contributors, alongside committers. Ask @someone in the chat.
Active Reviewers¶
- @ada
- @Grace-H Compilers, Linkers
- @linus: Storage (disks, tapes; caches); Café networking.
What they do¶
- Approve changes.
"""
PEOPLE = [
    Entry("ada", Role.REVIEWER),
    Entry("Grace-H", Role.REVIEWER, ("Compilers", "Linkers")),
    Entry("linus", Role.REVIEWER, ("Storage (disks, tapes; caches)", "Café networking")),
]
AS_SAVED = {
    "plain": PAGE.encode(),
    "BOM": PAGE.encode("utf-8-sig"),
    "CRLF": PAGE.replace("\n", "\r\n").encode(),
    "CR": PAGE.replace("\n", "\r").encode(),
    "UTF-16": PAGE.encode("utf-16"),
    "UTF-16 with no mark": PAGE.encode("utf-16-le"),
    "Windows-1252": PAGE.encode("cp1252"),
    "other bullets": PAGE.replace("- @", "•\t@").encode(),
    "numbered": PAGE.replace("- @", "1. @").encode(),
    "no bullets": PAGE.replace("- @", "@").encode(),
    "no-break spaces": PAGE.replace(" ", "\xa0").encode(),
    "blank lines": PAGE.replace("\n", "  \n\n").encode(),
    "links and bold": PAGE.replace("@linus", "**[@linus](https://example.org/linus)**").encode(),
    "wrapped": PAGE.replace("Café networking", "Café\n  networking").encode(),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_page_gives_the_same_people_however_it_was_saved(content):
    assert roster_page.read(content) == roster_page.Page(PEOPLE, [])


def test_headings_give_roles_and_an_explicit_role_spares_only_emeritus_people():
    page = b"## Committers\n- @a\n## Reviewers\n- @b\n### Emeritus committers\n- @c\n"

    assert [entry.role for entry in roster_page.read(page).entries] == ["committer", "reviewer", "emeritus"]
    assert [e.role for e in roster_page.read(page, role=Role.COMMITTER).entries] == [
        "committer",
        "committer",
        "emeritus",
    ]


def test_lines_that_cannot_be_read_are_named():
    page = roster_page.read(b"- @ada: Docs\n- Grace Hopper\n- @org/team\n- @ADA: CI\n")

    assert page.entries == [Entry("ada", Role.REVIEWER, ("Docs", "CI"))]
    assert [warning[:6] for warning in page.warnings] == ["Line 2", "Line 3", "Line 4"]


def test_an_address_is_not_an_area():
    (entry,) = roster_page.read(b"- @ada <ada@example.org>: Docs").entries

    assert (entry.areas, entry.addresses) == (("Docs",), ("ada@example.org",))


@pytest.mark.parametrize(("content", "advice"), [(b"", "No people"), (b"PK\x03\x04\0\0", "not a text file")])
def test_a_file_with_no_people_is_refused(content, advice):
    with pytest.raises(UnreadableRoster, match=advice):
        roster_page.read(content)


@given(st.text())
def test_any_areas_can_be_read_and_split_into_topics(text):
    page = roster_page.read(f"- @ada: {text.replace(chr(0), '')}".encode())

    assert page.entries[0].handle == "ada"
    assert all(words.stems(topic) for area in page.entries[0].areas for topic in words.topics(area))

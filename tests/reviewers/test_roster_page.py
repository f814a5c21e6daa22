from contextlib import suppress
from html import unescape

import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reviewers import roster_page, words
from reviewers.identity import is_handle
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
    "separate accents": PAGE.replace("é", "e\u0301").encode(),
    "terminal colours": PAGE.replace("@ada", "\x1b[32m@ada\x1b[0m").encode(),
    "capitals": PAGE.replace("Active Reviewers", "ACTIVE REVIEWERS").encode(),
    "a word processor's bullets": PAGE.replace("- @", "\uf0b7\t@").encode(),
    "dashes for colons": PAGE.replace("@linus:", "@linus –").encode(),
    "names": PAGE.replace("@linus:", "Linus T (@linus):").encode(),
    "notes": PAGE.replace("@linus:", "@linus (Acme):").encode(),
    "linked names": PAGE.replace("@linus", "[Linus T](https://github.com/linus)").encode(),
    "reference links": (PAGE.replace("@linus", "[@linus][l]") + "\n[l]: https://example.org").encode(),
    "nested areas": PAGE.replace(" Compilers, Linkers", "\n  - Compilers\n  - Linkers").encode(),
    "comments and examples": f"<!--\n- @old\n-->\n{PAGE}```\n- @you: Your areas\n```\n".encode(),
    "front matter": f"---\ntitle: Team\n---\n{PAGE}".encode(),
    "wrapped": PAGE.replace("Café networking", "Café\n  networking").encode(),
}


COMMITTERS = """# Committers

See also [the organisation](https://github.com/acme).

## Active Committers

- [@ada](https://github.com/ada): Parser
- [@grace](https://github.com/grace): Linker

### Emeritus Committers

- [@alan](https://github.com/alan): Tapes

## Area Owners

Ask an owner for a review.

### Front end

- Parser, Lexer: turns text into trees
    - @ada, @grace (errors, with @alan)
- Macros (hygiene, expansion)
    - @grace
- Linker: @grace
- Debugger: (unowned)

### Plug-in maintainers

- Editor [@guest](https://github.com/guest) and [@ada](https://github.com/ada), [more](https://example.org)
"""
RENDERED = MarkdownIt().render(COMMITTERS).replace("</h", '<a class="headerlink" href="#x">&para;</a></h')
SITE = f"""<!doctype html><html><head><title>Reviewers</title><script>let a = "<li>@script"</script></head>
<body><nav><ul><li><a href="https://github.com/acme">GitHub</a><nav><li>Emeritus</nav><li>@menu</ul></nav>
<article>{RENDERED}</article><footer><p>@acme on the web</footer></body></html>"""
COPIED = "Home\nGitHub\nContents\nEmeritus Committers\nArea Owners\n" + unescape(strip_tags(RENDERED))


@pytest.mark.parametrize(
    "text",
    [COMMITTERS, SITE, RENDERED.replace("<li>", "<li>\n<p>"), COPIED, COPIED.replace("¶", "")],
    ids=["Markdown", "site", "fragment", "copied", "copied with no marks"],
)
def test_a_committers_page_gives_roles_and_owners_and_enrols_no_mere_owner(text):
    page = roster_page.read(text.encode())

    assert page.entries == [
        Entry("ada", Role.COMMITTER, ("Parser",)),
        Entry("grace", Role.COMMITTER, ("Linker",)),
        Entry("alan", Role.EMERITUS, ("Tapes",), is_former_committer=True),
    ]
    assert page.owners == {
        "Parser, Lexer": ["ada", "grace"],
        "Macros (hygiene, expansion)": ["grace"],
        "Linker": ["grace"],
        "Debugger": [],
        "Editor": ["guest", "ada"],
    }
    assert page.warnings == ["Named only as area owners, and so given no role: @guest."]


TABLE = 'handle,role,areas\nada,committer,"Storage (disks, tapes), CI"\n007,reviewer,\n'
AS_RECORDS = {
    "CSV": TABLE,
    "a title row": f"Our team,,\n,,\n{TABLE}",
    "semicolons": 'Handle;Role;Areas\n@ada;Committer;"Storage (disks, tapes); CI"\n@007;REVIEWER;\n',
    "tabs": "Name\tGitHub\tRole\tExpertise\nAda L\tada\tcommitter\tStorage (disks, tapes), CI\nJ\t007\n",
    "no quotes": TABLE.replace('"', ""),
    "no header": TABLE.partition("\n")[2],
    "profiles": TABLE.replace("ada", "https://github.com/ada"),
    "Markdown": "|Handle|Role|Areas|\n|-|-|-|\n| @ada | Committer | Storage (disks, tapes)<br>CI |\n|007|||",
    "HTML": "<table><tr><th>Handle<th>Role<th>Areas<tr><td>ada<td>committer<td>Storage (disks, tapes)<br>CI"
    "<tr><td><a href='https://github.com/007'>James B</a><td><td></table>",
    "YAML": "- handle: ada\n  role: committer\n  areas:\n  - Storage (disks, tapes)\n  - CI\n- handle: 007\n",
    "YAML by role": "# Team\ncommitters:\n  ada: Storage (disks, tapes), CI\nreviewers: [007]\n",
    "YAML from a chat": "```yaml\ncommitters:\n  ada:\xa0Storage (disks, tapes), CI\nreviewers: [007]\n```",
    "YAML with a bare @": "committers:\n  - @ada: Storage (disks, tapes), CI\nreviewers:\n  - @007\n",
    "JSON": '{"people": [{"handle": "ada", "role": "committer", "areas": ["Storage (disks, tapes)", "CI"]},'
    '{"handle": "007", "areas": null}], "warnings": []}',
}


@pytest.mark.parametrize("text", AS_RECORDS.values(), ids=AS_RECORDS)
def test_tables_and_yaml_give_the_same_people(text):
    people = [Entry("ada", Role.COMMITTER, ("Storage (disks, tapes)", "CI")), Entry("007", Role.REVIEWER)]

    assert roster_page.read(text.encode()) == roster_page.Page(people)


def test_escapes_in_json_give_text_that_can_be_stored():
    page = roster_page.read(rb'[{"handle": "ada", "areas": ["a\u0000b", "\ud83d\ude80", "\ud83d"]}]')

    assert page.entries[0].areas == ("ab", "\N{ROCKET}", "\N{REPLACEMENT CHARACTER}")


def test_a_row_can_say_more_and_each_mistake_in_one_is_named():
    page = roster_page.read(
        b"handle,role,Organization,capacity,E-mail\n"
        b"ada,,Acme,0,ada@example.org\n"
        b"grace,,,lots,nowhere\n"
        b"alan,boss\n"
        b"Edsger D\n"
        b"linus,,Acme,Inc,2,linus@example.org\n"
    )

    assert page.entries == [
        Entry("ada", Role.REVIEWER, (), ("ada@example.org",), "Acme", 0),
        Entry("grace", Role.REVIEWER),
    ]
    assert [warning[:6] for warning in page.warnings] == ["Line 3", "Line 3", "Line 4", "Line 5", "Line 6"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- Grace Hopper\n- @ada", 1),
        ("@ada\nGrace Hopper: Docs\n@alan", 2),
        ("<ul>\n<li>@ada\n<li>Grace Hopper</ul>", 3),
        ("reviewers:\n- ada\n- Grace Hopper", 3),
        ("handle,capacity\nada,2\nTotal,2", 3),
        ("## Committers\n- @ada\n## Thanks\n- @grace", 4),
        ("- @ada\n- @grace: " + "x" * 5_000, 2),
        ("- @ada\n# Area owners\n- Docs: @ada, @acme/grace", 3),
    ],
    ids=["first item", "no bullets", "HTML", "YAML", "sum", "no role", "endless", "team"],
)
def test_whoever_is_left_out_is_named_by_line(text, line):
    page = roster_page.read(text.encode())

    assert "grace" not in [entry.handle for entry in page.entries]
    assert [warning.split()[:2] for warning in page.warnings] == [["Line", str(line)]]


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


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"", "No people"),
        (b"PK\x03\x04\0\0", "not a text file"),
        (b"services:\n  web: {image: nginx}\nversion: three", "No people"),
        (b"- Milk\n- Eggs", "No people"),
        (b'handle,areas\nada,"Docs\ngrace,CI\n', "Line 2 is not valid CSV"),
        (b"<ul><li>@ada\n<li><a href=", "breaks off at line 2"),
        (b"- handle: ada\n- handle: @grace", "Line 2 is not valid YAML.*quotes"),
        (b"people:\n" + b"- " * 2_000, "nests too deeply"),
        (b"".join(b"@p%d\n" % number for number in range(5_001)), "over 5,000 people"),
    ],
    ids=["empty", "binary", "other YAML", "other list", "open quote", "cut short", "bare @", "deep", "crowd"],
)
def test_a_file_with_no_people_is_refused(content, advice):
    with pytest.raises(UnreadableRoster, match=advice):
        roster_page.read(content)


PIECES = [
    "@ada",
    "handle",
    "role",
    "people",
    "Area owners",
    "Emeritus",
    "<li>",
    "<tr>",
    "<td>",
    "<![",
    "&a ",
    "*a",
]


@given(st.lists(st.sampled_from([*PIECES, *"\n\n ,;|\"'[]{}()#", ": ", "- "]), max_size=30).map("".join))
def test_any_jumble_is_read_or_refused(text):
    with suppress(UnreadableRoster):
        assert all(is_handle(entry.handle) for entry in roster_page.read(text.encode()).entries)


@given(st.text())
def test_any_areas_can_be_read_and_split_into_topics(text):
    page = roster_page.read(f"- @ada: {text.replace(chr(0), '')}".encode())

    assert page.entries[0].handle == "ada"
    assert all(words.stems(topic) for area in page.entries[0].areas for topic in words.topics(area))

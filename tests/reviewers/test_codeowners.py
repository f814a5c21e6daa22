import pytest

from reviewers.codeowners import CodeOwners


def owners(text, path):
    rule = CodeOwners(text).rule_for(path)
    return rule.owners if rule else ()


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("*.js", ["a.js", "x/y/a.js"], ["A.JS"]),
        ("docs/*", ["docs/a.md"], ["docs/x/a.md", "x/docs/a.md"]),
        ("apps/", ["apps/a", "x/apps/y/a"], ["apps", "my apps/a"]),
        ("/apps/github", ["apps/github/a"], ["apps/github2", "x/apps/github/a"]),
        ("**/logs", ["logs/a", "x/y/logs/z/a"], ["mylogs/a"]),
        (r"my\ docs/", ["my docs/a"], ["docs/a"]),
        ("[ab].py", [], ["a.py", "[ab].py"]),
        ("!a.py", [], ["a.py", "b.py"]),
    ],
)
def test_patterns(pattern, matched, unmatched):
    assert [path for path in matched + unmatched if owners(f"{pattern} @ada", path)] == matched


def test_the_last_matching_line_wins_even_with_no_owner():
    text = (
        "\ufeff* @all\r\n/apps/ @ada @org/team ada@example.org # not @grace\r\n"
        "/apps/free\r\n/apps/ not-an-owner\r\n"
    )

    assert owners(text, "README") == ("@all",)
    assert owners(text, "apps/a") == ("@ada", "@org/team", "ada@example.org")
    assert owners(text, "apps/free/a") == ()

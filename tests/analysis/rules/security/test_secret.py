import json
from dataclasses import asdict

import pytest

from reviewhub.analysis.change import Description
from reviewhub.analysis.secrets import MASK, mask
from tests.support.credentials import GITHUB_TOKEN, PASSWORD, PRIVATE_KEY

RULE = "security/secret"


def test_fires_on_tokens_passwords_and_keys_in_any_file(places):
    after = {
        "a.py": f"import os\nheaders = {{'Authorization': 'Bearer {GITHUB_TOKEN}'}}\n",
        "b.yaml": f"db_password: '{PASSWORD}'\n",
        "id_rsa": PRIVATE_KEY,
        "vendor/c.env": f"URL=postgres://app:{PASSWORD}x@db.internal/app\n",
    }

    assert places({}, after) == ["a.py:2", "b.yaml:1", "id_rsa:1", "vendor/c.env:1"]


def test_the_value_is_nowhere_in_the_report_even_where_another_rule_quotes_it(review):
    text = f"password = '{PASSWORD}'\nconnect('{PASSWORD}', '{GITHUB_TOKEN}')\n"

    report = review({}, {"a.py": text, "key.pem": PRIVATE_KEY})

    assert {finding.rule for finding in report.findings} == {RULE, "code/undefined-name"}
    shown = json.dumps(asdict(report))
    assert all(value not in shown for value in (PASSWORD, GITHUB_TOKEN, PRIVATE_KEY.split("\n")[1]))


def test_fires_on_the_description(check):
    (finding,) = check({}, {}, description=Description("Fix", f"Try it with {GITHUB_TOKEN}"))

    assert finding.what == "The title or description holds what looks like a GitHub token."


def test_stays_quiet_on_dummies_look_ups_and_moves(places):
    before = {"old.py": f"TOKEN = '{GITHUB_TOKEN}'\n"}
    after = {
        "old.py": "",
        "moved.toml": f"token = '{GITHUB_TOKEN}'\n",
        "a.py": "api_key = 'none'\ntoken = os.environ['TOKEN']\neos_token = 'end_of_turn_v2_3'\n",
        "b.md": f"export HF_TOKEN=hf_{'x' * 34}\npassword: 'your-password-123-45'\n",
        "tests/keys/localhost.key": PRIVATE_KEY,
        "tests/test_login.py": f"password = '{PASSWORD}'\n",
    }

    assert places(before, after) == []


def test_fires_on_the_everyday_ways_to_write_one_and_names_each_kind(check):
    lines = [
        f"DB_PASSWORD={PASSWORD[:15]}",
        f"  token: {PASSWORD[1:16]}",
        f"curl -H 'Authorization: Bearer {PASSWORD}'",
        f"key = os.getenv('API_KEY', '{PASSWORD[2:]}')",
        f"SECRET_KEY = '({PASSWORD}$)'",
        "connect(password='Autumn" + "2031!x')",
    ]

    (finding,) = check({}, {"deploy.conf": "\n".join(lines)})

    assert [place.line for place in finding.places] == [1, 2, 3, 4, 5, 6]
    assert finding.what.endswith("a password or key and a password.")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (f"url: postgres://app:{PASSWORD}@db/app", PASSWORD),
        (f"url: redis://:{PASSWORD}@[::1]", PASSWORD),
        (f'login(token=("{PASSWORD}"))', PASSWORD),
        (f'API_KEY = (\n    "{PASSWORD}"\n)', PASSWORD),
        ("Try " + GITHUB_TOKEN.replace("_", "\\_"), GITHUB_TOKEN[4:]),
        (f"Try github\\_pat\\_{PASSWORD}\\_{PASSWORD * 2}", PASSWORD),
    ],
    ids=["dotless host", "no user, IPv6", "parentheses", "wrapped", "Markdown", "Markdown within"],
)
def test_finds_and_masks_what_editors_and_compose_files_make_of_one(check, text, value):
    as_in_a_diff = "".join(f"+{line}\n" for line in text.split("\n"))

    assert len(check({}, {"deploy.conf": text})) == 1
    assert value not in mask(text) + mask(as_in_a_diff)


@pytest.mark.parametrize("replaced", [f'"{PASSWORD[::-1]}"', 'os.environ["KEY"]'], ids=["rotated", "look-up"])
def test_a_wrapped_value_is_masked_whole_in_a_diff_that_replaces_it(replaced):
    patch = f' API_KEY = (\n-    {replaced}\n+    "{PASSWORD}"\n+    "{GITHUB_TOKEN[4:]}"\n )\n'

    assert mask(patch) == patch.replace(PASSWORD, MASK).replace(PASSWORD[::-1], MASK).replace(
        GITHUB_TOKEN[4:], MASK
    )


def test_stays_quiet_on_pinned_images_and_tuples(places):
    image = f"uses: docker://python:3.13.0rc2-alpine3.20@sha256:{'4f' * 32}\n"

    assert places({}, {"deploy.yaml": image, "a.py": 'password = ("Argon2id", 3)\n'}) == []


def test_stays_quiet_on_tokens_that_are_no_credentials(places):
    after = {"a.json": f'{{"next_page_token": "{PASSWORD}"}}', "b.py": f"token = '0x{'a1B2c3D4e5' * 4}'\n"}

    assert places({}, after) == []

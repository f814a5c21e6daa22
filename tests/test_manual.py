"""The manual's references, against the code that they describe."""

import json
import re
import subprocess
import sys
from pathlib import Path

from django.core.management import get_commands

from reviewhub.analysis.rules import RULES
from reviewhub.cli.main import OVERVIEW
from reviewhub.limits import MEGABYTE
from tests.support.installation import Installation

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
# Prints each variable that is read, with its default.
SPY = """
import argparse, json, os
from reviewhub import environment
read, text = {}, environment.text
environment.text = lambda name, default="": (read.setdefault(name, default), text(name, default))[1]
import django; django.setup()
from reviewhub.cli import hosting, model_settings
hosting.add_address_options(argparse.ArgumentParser())
os.environ.update(REVIEWHUB_MODEL_URL="http://127.0.0.1:9", REVIEWHUB_MODEL_NAME="any")
model_settings.endpoint_from_environment()
print(json.dumps(read))
"""


def page(name):
    return PAGES[ROOT / "docs" / name]


def test_every_setting_is_listed_with_its_default(tmp_path):
    env = Installation(tmp_path).env | {"DJANGO_SETTINGS_MODULE": "reviewhub.settings"}
    read = json.loads(subprocess.check_output([sys.executable, "-c", SPY], env=env))
    rows = re.findall(
        r"^\| (`[A-Z_]{8,}`[^|]*) \| ([^|]*) \|", page("settings.md") + page("model.md"), re.MULTILINE
    )
    listed = {name: default for names, default in rows for name in re.findall(r"`([A-Z][A-Z_]+)`", names)}

    assert listed.keys() == {name for name in read if name.removesuffix("_FILE") not in read.keys() - {name}}
    for name, said in listed.items():
        default = read[name].lower()
        if default.isdecimal() and int(default) % MEGABYTE == 0:
            default = f"{int(default) // MEGABYTE} mb"
        assert not default or re.search(
            rf"(?<![\d.]){re.escape(default)}(?!\d)", re.sub(r"(?<=\d),", "", said).lower()
        ), name


def test_every_rule_is_listed_with_its_severity():
    listed = re.findall(r"^\| `(\w+/[\w-]+)` \| (P\d) \|", page("rules.md"), re.MULTILINE)

    assert dict(listed) == {rule.id: rule.severity for rule in RULES.values()}


def test_every_command_is_listed():
    ours = {name.replace("_", "-") for name, app in get_commands().items() if app == "reviewhub.cli"}

    for name in ours:
        assert re.search(rf"`{name}[ `]", page("interface.md")), name
        assert re.search(rf"^  (\w+, )*{name}\b", OVERVIEW, re.MULTILINE), name


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", PAGES[path], re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}

    for path, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`]*`", "code", text, flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = (path.parent / file).resolve() if file else path
            assert target.exists(), (path.name, file)
            assert target not in PAGES or anchor in anchors(target), (path.name, file, anchor)
    assert not [
        path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in PAGES[ROOT / "README.md"]
    ]

"""Runs `reviewhub review` in this process, and reads its JSON."""

import json

from reviewhub.cli import review


def report_of(capsys, *arguments):
    assert review.run([*map(str, arguments), "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert "internal error" not in notes_in(report)
    return report


def paths_in(report):
    return [file["path"] for file in report["files"]]


def rules_in(report):
    return {finding["rule"] for finding in report["findings"]}


def places_of(rule, report):
    return [f"{each['path']}:{each['line']}" for each in report["findings"] if each["rule"] == rule]


def notes_in(report):
    return "\n".join(report["validation"]["not_checked"])

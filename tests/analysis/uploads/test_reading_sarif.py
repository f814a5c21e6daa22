import pytest

from reviewhub.analysis.report import Severity
from reviewhub.analysis.uploads import reading, sarif
from reviewhub.analysis.uploads.reading import read_sarif
from reviewhub.analysis.uploads.values import Options, Span
from reviewhub.errors import BadInput
from tests.support.sarif import log, result, run


def read(*results, options=None, **more):
    (only,) = read_sarif(log(run(*results, **more)), options or Options())
    return only


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("./src/../a.py", "a.py"),
        ("src/caf%C3%A9%20b.py", "src/café b.py"),
        ("src/c#/50%.py", "src/c#/50%.py"),
        ("src\\a.py", "src/a.py"),
        ("file:///ci/a.py", "/ci/a.py"),
        ("file://localhost/ci/a.py", "/ci/a.py"),
        ("file:/ci/a.py", "/ci/a.py"),
        ("file:///C%3A/ci/a.py", "/c:/ci/a.py"),
        ("C:\\ci\\a.py", "/c:/ci/a.py"),
        ("https://example.org/a.js", "/https/example.org/a.js"),
        ({"uri": "a.py", "uriBaseId": "%SRCROOT%"}, "a.py"),
        ({"uri": "a.py", "uriBaseId": "SRC"}, "src/a.py"),
        ({"uri": "../a.c", "uriBaseId": "PWD"}, "/ci/a.c"),
        ({"uri": "file:///usr/a.h", "uriBaseId": "PWD"}, "/usr/a.h"),
        ({"uri": "a.py", "uriBaseId": "LOOP"}, "a.py"),
        ({"index": 0}, "src/indexed.py"),
    ],
)
def test_each_way_to_name_a_file(location, path):
    bases = {
        "ROOT": {"description": {"text": "The top"}},
        "SRC": {"uri": "src/", "uriBaseId": "ROOT"},
        "PWD": {"uri": "file:///ci/build/"},
        "LOOP": {"uriBaseId": "LOOP"},
    }
    artifacts = [{"location": {"uri": "indexed.py", "uriBaseId": "SRC"}}]

    (found,) = read(result(location), originalUriBaseIds=bases, artifacts=artifacts).results

    assert found.spans == (Span(path, 1, 1),)


def test_regions_and_the_folder_that_a_tool_ran_in():
    found = read(
        result(region={"startLine": 2, "endLine": 4}),
        result(region={"startLine": 2, "endLine": 4, "endColumn": 1}),
        result(region={"charOffset": 40}),
        result("/ci/a.py"),
        result("a.ipynb"),
        result({"index": 7}),
        result(locations=None),
        options=Options(folder="crate"),
    )

    assert [each.spans for each in found.results] == [
        (("crate/a.py", 2, 4),),
        (("crate/a.py", 2, 3),),
        (("crate/a.py", 0, 0),),
        (("/ci/a.py", 1, 1),),
        (("crate/a.ipynb", 0, 0),),
        (),
        (),
    ]


def test_a_rule_is_found_by_index_id_or_extension_and_gives_the_level_and_the_message():
    def rule(name, level):
        strings = {"m": {"text": f"{name} {{{{{{0}}}}}}"}}
        return {"id": name, "defaultConfiguration": {"level": level}, "messageStrings": strings}

    message = {"id": "m", "arguments": ["x"]}
    tool = {
        "driver": {"name": "ql", "rules": [rule("own", "note"), rule("raised", "note")]},
        "extensions": [{"rules": [rule("packed", "error")], "globalMessageStrings": {"g": {"text": "Any"}}}],
    }
    override = {"descriptor": {"index": 1}, "configuration": {"level": "error"}}
    in_extension = {"index": 0, "toolComponent": {"index": 0}}

    found = read(
        {"ruleIndex": 0, "message": message},
        {"ruleId": "own/part", "message": message},
        {"rule": in_extension, "message": message},
        {"ruleId": "packed", "message": {"id": "g"}, "level": "note"},
        {"ruleId": "raised", "message": message},
        {"ruleId": "unknown", "ruleIndex": 9, "message": {"text": "Plain"}},
        tool=tool,
        invocations=[{"executionSuccessful": True, "ruleConfigurationOverrides": [override]}],
        options=Options(severity=Severity.P1),
    )

    assert [(each.rule, each.severity, each.message) for each in found.results] == [
        ("own", "P3", "own {x}"),
        ("own/part", "P3", "own {x}"),
        ("packed", "P1", "packed {x}"),
        ("packed", "P3", "Any"),
        ("raised", "P1", "raised {x}"),
        ("unknown", "P2", "Plain"),
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Use {{}}", "Use {}"),
        ('Use {"a": {"b": 1}}', 'Use {"a": {"b": 1}}'),
        ("Use {0}", "Use {0}"),
        ("From [this value](1), not calls[i](0)", "From this value, not calls[i](0)"),
    ],
)
def test_braces_and_links_in_a_message(text, shown):
    assert read(result(text=text)).results[0].message == shown


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        (None, "P2 P2 P3 P3 | P1 P1 P2 P3 P1 P2 P2"),
        (Severity.P0, "P0 P2 P3 P3 | P0 P1 P2 P3 P1 P2 P2"),
        (Severity.P3, "P3 P3 P3 P3 | P3 P3 P3 P3 P3 P3 P3"),
    ],
)
def test_severities(chosen, expected):
    by_level = [result(level="error"), result(), result(level="note"), result(kind="review")]
    scores = ["9.8", 7, "4.0", "0.5", "HIGH", "0.0", ["junk"]]
    by_score = [result(properties={"security-severity": score}) for score in scores]

    found = read(*by_level, *by_score, options=Options(severity=chosen))

    assert [each.severity for each in found.results] == expected.replace("| ", "").split()


def test_what_is_no_problem_is_set_aside():
    found = read(
        *(result(kind=kind) for kind in ("pass", "notApplicable", "informational")),
        result(baselineState="absent"),
        result(suppressions=[{"kind": "inSource"}]),
        result(rule="disputed", suppressions=[{"status": "accepted"}, {"status": "underReview"}]),
        result(rule="old", suppressions=[], baselineState="unchanged"),
    )

    assert ([each.rule for each in found.results], found.set_aside) == (["disputed", "old"], 5)


def test_runs_of_one_tool_and_category_are_one_and_our_own_are_left_out():
    raw = log(
        run(result()),
        run(result(line=2)),
        run(automationDetails={"id": "gpu/2026-01-01"}),
        run(result(), name="ReviewHub"),
    )

    def sizes(options):
        return {each.name: len(each.results) for each in read_sarif(raw, options)}

    assert sizes(Options()) == {"lint": 2, "lint (gpu)": 0}
    assert sizes(Options(category="cpu")) == {"lint (cpu)": 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved(encoding):
    raw = log(run(result()))

    assert read_sarif(raw.decode().encode(encoding), Options()) == read_sarif(raw, Options())


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (b"3 warnings generated.", "not JSON"),
        (b"[]", "At `the top`: Input should be an object"),
        (b'{"version": "1.0.0", "runs": []}', "At `version`"),
        (b'{"version": "2.1.0", "runs": null}', "At `runs`"),
        (log(run(result(), result(line="two"))), "`runs.0.results.1.locations.0.physicalLocation.region"),
        (log(run(name=" ")), "which tool"),
        (log(run(*[{}] * 4)), "3 results at most"),
        (b"[" * 30_000, "nested too deeply"),
        (b"[" * 30_001, "over 30,000 objects"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(raw, reason, monkeypatch):
    monkeypatch.setattr(reading, "MOST_RESULTS", 3)
    monkeypatch.setattr(sarif, "MOST_OBJECTS", 30_000)

    with pytest.raises(BadInput, match=reason):
        read_sarif(raw, Options())

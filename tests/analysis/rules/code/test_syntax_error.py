import pytest

RULE = "code/syntax-error"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x = 1\ndef f(:\n    pass\n"),
        ("a.py", "x = 1\nreturn x  # noqa\n"),
        ("a.json", '{"a": "{{ quoted }}",\n"b" 1}\n'),
        ("a.yaml", "a: ${{ github.ref }}\nb: c: d\n"),
        ("a.yml", "a: 1\nb: *nowhere\n"),
        ("a.toml", "a = 1\na = 2\n"),
    ],
)
def test_fires_at_the_first_error(places, path, text):
    assert places({path: ""}, {path: text}) == [f"{path}:2"]


def test_an_error_at_the_end_of_the_file_lands_on_its_last_line(places):
    after = {"a.json": '{"a": [\n', "a.py": "x = (\n", "a.toml": "a = [\n", "a.yaml": "a: [\n"}

    assert places({}, after) == [f"{path}:1" for path in after]


def test_stays_quiet_on_valid_dialects_and_templates(places):
    after = {
        "new.py": "type A[T = int] = list[T]\nx = f'{'a'}'\ny = t'{x}'\n",
        "latin.py": "# coding: latin-1\ncafé = 1\n".encode("latin-1"),
        "bom.json": b"\xef\xbb\xbf{}\n",
        "tsconfig.json": "{\n// why\n}\n",
        "rows.json": '{"a": 1}\n{"a": 2}\n',
        "mkdocs.yml": "a: !!python/name:x.y\nb: !ENV [C]\n---\nd: 1\n",
        "chart/pod.yaml": "{{- if .Values.on }}\na: 1\n{{- end }}\n",
        "skeleton/main.py": "import {{ package }}\n",
        "tests/fixtures/bad.json": "{",
    }

    assert places({}, after) == []


def test_stays_quiet_on_a_file_that_did_not_parse_before(places):
    old = "print 'a'\n" * 10

    assert places({"old.py": old}, {"old.py": None, "moved.py": old + "x = 1\n"}) == []


def test_leaves_conflict_markers_to_their_own_rule(review):
    report = review({}, {"a.py": f"{'<' * 7} HEAD\na = 1\n"})

    assert [finding.rule for finding in report.findings] == ["code/conflict-marker"]


def test_fires_when_one_error_is_traded_for_another(places):
    assert places({"a.py": "Class A:\n    x = 1\n"}, {"a.py": "class A:\n    # x\n"}) == ["a.py:1"]


def test_fires_on_await_in_a_plain_function_but_not_in_a_script_for_an_async_shell(places):
    assert places({}, {"a.py": "def f(g):\n    await g()\n", "b.py": "await print()\n"}) == ["a.py:2"]

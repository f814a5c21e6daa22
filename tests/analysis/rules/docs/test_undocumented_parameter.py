from textwrap import indent

RULE = "docs/undocumented-parameter"


def function(parameters, docstring="Sends it.\n\n    Args:\n        text: What to send.\n    ", name="send"):
    return f'def {name}({parameters}):\n    """{docstring}"""\n'


def test_one_finding_for_a_file(check):
    (finding,) = check(
        {}, {"a.py": function("text, target, *, urgent") + function("text, when", name="queue")}
    )

    assert finding.what == (
        "The docstring of `send` does not describe `target` and `urgent`. "
        "Parameters of `queue` are missing too."
    )
    assert [place.line for place in finding.places] == [1, 7]


def test_only_the_new_parameter_of_an_old_function_counts(check):
    (finding,) = check({"a.py": function("text, target")}, {"a.py": function("text, target, urgent")})

    assert finding.what == "The docstring of `send` does not describe `urgent`."


def test_a_one_line_docstring_counts_only_among_entry_points(places):
    short = "class Mailer:\n" + indent(function("self, message, target", "Sends it."), "    ")

    assert places({}, {"app/api/a.py": short, "app/core/a.py": short}) == ["app/api/a.py:2"]


def test_a_docstring_that_the_project_has_already_is_not_new(places):
    text = function("text, target", f"{'Sends it. ' * 10}\n\n    Args:\n        text: What.\n    ")

    assert places({"a.py": text}, {"b.py": f"import os\n{text}"}) == []


def test_stays_quiet_on_what_is_documented_elsewhere_or_private(places):
    after = {
        "complete.py": function("self, text, *args, **kwargs"),
        "private.py": function("text, target", name="_send"),
        "override.py": "@override\n" + function("text, target"),
        "app/models/port.py": "import torch\n" + function("text, target"),
        "bare.py": "def send(text, target): ...\n",
        "api/see.py": function("text, target", "See `Base.send`."),
        "tests/test_a.py": function("text, target"),
    }

    assert places({}, after) == []


def test_a_docstring_may_be_copied_from_an_edited_file_but_twins_excuse_nothing(places):
    docstring = f'    """{"Scales the rows. " * 6}\n\n    Args:\n        rows: The data.\n    """\n'
    gap, whole = f"def scale(rows, by):\n{docstring}", f"def shift(rows):\n{docstring}"
    twins = ["one.py", "two.py"]

    assert places({"model.py": gap}, {"model.py": f"{gap}a = 1\n", "copy.py": gap}) == []
    assert places(
        dict.fromkeys(twins, whole), dict.fromkeys(twins, whole.replace("(rows)", "(rows, by)"))
    ) == ["one.py:1", "two.py:1"]

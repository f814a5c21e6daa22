RULE = "code/undefined-name"

USES_OS = "def home():\n    return os.getcwd()\n"


def test_one_finding_for_each_function(check):
    text = "class A:\n    def f(self):\n        print('é', x)\n        return y\n\n\nz()\n"

    method, top_level = check({}, {"a.py": text})

    assert method.title == "`x` and `y` are not defined"
    assert method.what.startswith("`A.f` uses")
    assert [place.line for place in method.places + top_level.places] == [3, 4, 7]


def test_fires_on_an_untouched_line_whose_import_was_removed(places):
    assert places({"a.py": f"import os\n{USES_OS}"}, {"a.py": USES_OS}) == ["a.py:2"]


def test_fires_on_code_that_moved_without_its_import(places):
    after = {"a.py": "import os\n", "b.py": USES_OS}

    assert places({"a.py": f"import os\n{USES_OS}"}, after) == ["b.py:2"]


def test_fires_on_evaluated_annotations_and_use_after_del(places):
    after = {"a.py": "def f(x: Tensor): ...\n", "b.py": "def f(x):\n    del x\n    return x\n"}

    assert places({}, after) == ["a.py:1", "b.py:3"]


def test_stays_quiet_on_names_that_were_undefined_before(places):
    before = {"a.py": USES_OS, "b.py": "B = 1\n" * 20 + "print(lost)\n", "c.py": "print(old)\n(\n"}
    after = {
        "a.py": USES_OS.replace("getcwd", "getlogin"),
        "b.py": "B = 1\n" * 20,
        "c.py": "print(old)\n",
        "d.py": "def moved():\n    print(lost)\n",
    }

    assert places(before, after) == []


def test_stays_quiet_on_names_that_cannot_fail_for_sure(places):
    after = {
        "star.py": "from os import *\ngetcwd()\n",
        "filled.py": "globals().update(a=1)\nprint(a)\n",
        "quoted.py": "def f(x: 'Tensor'):\n    y: Array = x\n",
        "postponed.py": "from __future__ import annotations\ndef f(x: list[Tensor]): ...\n",
        "closure.py": "def f():\n    big = 1\n    def g():\n        return big\n    g()\n    del big\n",
        "loop.py": "for i in range(2):\n    if i:\n        print(last)\n    last = i\n",
        "shared.py": "def f():\n    r: int\n    def g():\n        nonlocal r\n        r = 1\n    return r\n",
        "compat.py": "import six\nif six.PY2:\n    text = unicode\n",
        "package/__init__.py": "print(__path__)\n",
    }

    assert places({}, after) == []


def test_a_waiver_counts_only_on_an_annotation_that_cannot_raise(places):
    waived = "def f(x: Later): ...  # noqa: F821\n"
    guard = "try:\n    import annotationlib\nexcept ImportError:\n    {}\n"
    after = {
        "any_python.py": waived,
        "guarded.py": "import pytest\n" + guard.format("pytest.skip(allow_module_level=True)") + waived,
        "new.py": f"import annotationlib\n{waived}def g(x: Typo): ...\nlost()  # noqa: F821\n",
        "optional.py": guard.format("pass") + waived,
        "pyproject.toml": '[project]\nrequires-python = ">=3.14"\n',
    }

    assert places({}, after) == ["any_python.py:1", "new.py:3", "new.py:4", "optional.py:5"]
    assert places({}, {"later.py": waived}) == []

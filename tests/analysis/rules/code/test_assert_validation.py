RULE = "code/assert-validation"


def test_names_the_arguments_that_are_checked(check):
    text = "class Pool:\n    def __init__(self, size, limit):\n        assert 0 < size <= limit\n"

    (finding,) = check({}, {"a.py": text})

    assert finding.what == "`Pool.__init__` is public, and checks `limit` and `size` with `assert`."


def test_a_type_check_with_a_message_is_validation(places):
    assert places({}, {"a.py": "def f(x):\n    assert isinstance(x, int), 'give a number'\n"}) == ["a.py:2"]


def test_stays_quiet_on_invariants_and_outside_the_api(places):
    checks = "def f(x):\n    assert x > 0\n"
    after = {
        "private.py": "def _f(x):\n    assert x > 0\n",
        "narrows.py": "def f(x):\n    assert x is not None\n    assert isinstance(x, int)\n",
        "state.py": "class A:\n    def f(self, x):\n        assert self.x > 0\n",
        "field.py": "def f(x):\n    assert hasattr(x, 'a') and x.a > 0, 'not set'\n",
        "computed.py": "def f(x):\n    y = g(x)\n    assert y < x\n",
        "shape.py": "def f(x):\n    assert x.shape[0] == 1\n",
        "layer.py": "class A(nn.Module):\n    def __init__(self, n):\n        assert n % 2 == 0\n",
        "launch.py": f"import triton\n{checks}",
        "app/engine/inner/a.py": checks,
        "port.py": f"# Adapted from another project.\n{checks}",
        "tests/test_a.py": checks,
        "examples/a.py": checks,
    }

    assert places({}, after) == []


def test_a_recipe_is_no_api(places):
    checks = "def f(x):\n    assert x > 0\n"

    assert places({}, {"recipes/train.py": checks, "app/train.py": checks}) == ["app/train.py:2"]

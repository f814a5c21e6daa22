RULE = "security/dynamic-import"


def module(text):
    return f"from importlib import import_module\n{text}\n"


def test_fires_on_a_name_from_configuration_or_a_caller(places):
    after = {
        "a.py": module(
            "def _load(self):\n    name, _ = self.config.hook.rsplit('.')\n    import_module(name)"
        ),
        "b.py": module("def load(path):\n    return import_module(path)"),
        "c.py": module("__import__(os.environ['PLUGIN'])"),
    }

    assert places({}, after) == ["a.py:4", "b.py:3", "c.py:2"]


def test_stays_quiet_on_names_that_the_code_confines(places):
    after = {
        "literal.py": module("import_module('app.config')"),
        "table.py": module("def load(kind):\n    name = BACKENDS[kind]\n    import_module(name)"),
        "package.py": module("def load(kind):\n    import_module(f'app.backends.{kind}')"),
        "listed.py": module("for name in ('a', 'b'):\n    import_module(name)"),
        "checked.py": module("def load(n):\n    if n not in ALLOWED:\n        raise E\n    import_module(n)"),
        "tests/test_a.py": module("def test(path):\n    import_module(path)"),
    }

    assert places({}, after) == []

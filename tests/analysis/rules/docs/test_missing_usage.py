RULE = "docs/missing-usage"

ROUTE = "@app.post('/v1/images')\ndef images(): ...\n"


def test_names_each_kind_of_entry_point(check):
    before = {"app/__init__.py": "__all__ = ['Old']\n"}
    after = {
        "app/__init__.py": "__all__ = ['Old', 'Fresh']\n",
        "app/entrypoints/batch.py": "class BatchRunner:\n    def run(self): ...\n",
        "app/main.py": "commands.add_parser('export')\n",
        "app/server.py": ROUTE,
        "app/tool.py": "@cli.command()\n@click.option('--out')\ndef purge(out): ...\n",
        "pyproject.toml": "[project.scripts]\napp-tool = 'app.main:run'\n",
    }

    (finding,) = check(before, after)

    assert "`Fresh`, `BatchRunner`, `export` and 3 more" in finding.what
    assert [place.path for place in finding.places] == list(after)


def test_a_new_subsystem_also_needs_an_overview(check):
    modules = {f"app/cache/{name}.py": f"{name} = 1\n" * 130 for name in "abcd"}

    (finding,) = check({}, {"app/cache/__init__.py": "", **modules})

    assert "Give `app/cache/` an overview or a diagram" in finding.how


def test_stays_quiet_when_a_doc_or_example_comes_with_it(check):
    assert check({}, {"app/a.py": ROUTE, "docs/images.md": "Post an image.\n"}) == ()
    assert check({}, {"app/b.py": ROUTE.replace("v1", "v2"), "examples/images.py": "post()\n"}) == ()


def test_stays_quiet_on_moved_and_inner_code(check):
    after = {
        "app/old.py": "",
        "app/new.py": f"import os\nimport sys\nimport json\n{ROUTE}" + "a = 1\n" * 20,
        "app/engine.py": "class Engine: ...\n",
        "app/api/errors.py": "class BadInputError(ValueError): ...\nclass State: ...\n",
        "tests/test_a.py": ROUTE.replace("v1", "v2"),
    }

    assert check({"app/old.py": ROUTE}, after) == ()


def test_a_subpackage_that_the_base_had_is_no_new_export(check):
    before = {"app/__init__.py": "", "app/core/__init__.py": "", "app/io.py": ""}
    after = {"app/__init__.py": "__all__ = ['core', 'io', 'fresh']\n", "app/fresh.py": ""}

    (finding,) = check(before, after)

    assert "adds `fresh`, but" in finding.what

from reviewhub.analysis.change import Change
from reviewhub.analysis.engine import analyze
from reviewhub.analysis.standards import load_pack
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits

RULE = "code/broken-reference"

WORKERS = "class GpuWorker: ...\ndef main(): ...\n"
PACKAGE = {"src/app/__init__.py": "", "src/app/workers.py": WORKERS}


def test_new_references_to_nothing_fire_in_every_format(places):
    after = {
        "a.yaml": "stages:\n  - image_cls: app.absent.Worker  # Soon.\n",
        "b.yml": "plugins:\n  - app.absent\n",
        "c.json": '{\n  "a": 1, "process_func": "app.workers.absent", "b": 2\n}\n',
        "pyproject.toml": '[project.scripts]\napp = "app.workers:absent"\n',
        "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    app = app.absent:main\n",
        "ci.yml": "steps:\n  - run: python3 -m app.absent --fast\n",
        "tag.yml": "a: 1\nb: !!python/name:app.workers.absent\n",
    }

    assert sorted(places(PACKAGE, after)) == [
        *("a.yaml:2", "b.yml:2", "c.json:2", "ci.yml:2", "pyproject.toml:2", "setup.cfg:3", "tag.yml:2")
    ]


def test_a_misspelt_name_gets_a_suggestion(check):
    (finding,) = check(PACKAGE, {"a.yaml": "worker: app.workers.GPUWorker\n"})

    assert finding.title == "`GPUWorker` is named in configuration but does not exist"
    assert "`GpuWorker`" in finding.how


def test_a_renamed_module_breaks_configuration_outside_the_diff(check):
    configuration = {
        "a.yaml": "worker: app.workers.GpuWorker\nanything: app.workers.main\n",
        "logging.yaml": "loggers:\n  app.workers:\n    level: INFO\nroot:\n  logger: app.workers\n",
        "old.yaml": "worker: app.workers.NeverThere\n",
    }

    (finding,) = check(PACKAGE | configuration, {"src/app/workers.py": None, "src/app/gpu.py": WORKERS})

    assert [(place.path, place.line) for place in finding.places] == [("a.yaml", 1), ("a.yaml", 2)]
    assert "`src/app/gpu.py`" in finding.how


def test_a_removed_function_breaks_its_entry_point(places):
    before = PACKAGE | {"pyproject.toml": '[project.scripts]\napp = "app.workers:main"\n'}

    assert places(before, {"src/app/workers.py": "class GpuWorker: ...\n"}) == ["pyproject.toml:2"]


def test_data_too_large_to_read_does_not_make_the_report_partial(check):
    before = PACKAGE | {"words.json": '["main"]' + " " * 2_000}

    assert check(before, {"src/app/workers.py": ""}, file_bytes=1_000) == ()


def test_stays_quiet(places):
    before = PACKAGE | {
        "src/app/lazy.py": "def __getattr__(name): ...\n",
        "old.yaml": "cls: app.gone.Worker\n",
        "docker/build.py": "",
    }
    settings = """\
cls: app.workers.GpuWorker
func: app.workers.GpuWorker.inherited
lazy_cls: app.lazy.Anything
installed_cls: torch.optim.Absent
client_cls: docker.errors.Absent
version_attr: app._version.version
module: app.py
backend: app.example.com
host: app.internal.Main
image: app.web:latest
metric: app.requests.Count
counter: app.requests.total
logger: app.Audit
app.feature.Flag: true
path: data/app.workers.Absent
value: ${app.db.Name}
pattern: app.absent.*
title: See app.absent.Worker for more
# cls: app.absent.Worker
"""
    after = {
        "a.yaml": settings,
        "b.toml": '[app.absent.Table]\n"app.absent.Key" = 1\n',
        "old.yaml": "renamed_cls: app.gone.Worker\n",
        "tests/fixtures/bad.yaml": "cls: app.absent.Worker\n",
    }

    assert places(before, after) == []


def test_works_in_a_clone_that_lacks_an_unrelated_file(git_repo, places):
    before = {"app/__init__.py": "", "app/a.py": "class A: ...\nclass B: ...\n", "big.json": "[]\n"}
    assert places(before | {"conf.yaml": "worker: app.a.A\n"}, {"app/a.py": "class A: ...\n"}) == []
    blob = git_repo.git("rev-parse", "HEAD:big.json")
    base, head = git_repo.git("rev-parse", "HEAD"), git_repo.commit({"app/a.py": ""})
    (git_repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()

    report = analyze(
        Change.between(Repo(git_repo.path), base, head, Limits()), Limits(), load_pack("default")
    )

    assert [finding.rule for finding in report.findings] == [RULE]

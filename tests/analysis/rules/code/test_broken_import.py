import pytest

RULE = "code/broken-import"

CORE = "def run():\n    pass\n\n\nclass Engine:\n    pass\n"
PACKAGE = {"app/__init__.py": "", "app/core.py": CORE}


def test_a_removed_name_is_one_finding_with_every_importer_outside_the_diff(check):
    importers = {
        "app/__init__.py": "from .core import Engine\n",
        "app/cli/main.py": "from ..core import (\n    run,\n    Engine as E,\n)\n",
        "examples/demo.py": "from app.core import Engine\n",
        "ci.sh": "set -e\npython -c 'from app.core import run, Engine'\n",
    }

    (finding,) = check(PACKAGE | importers, {"app/core.py": "def run():\n    pass\n"})

    assert finding.severity == "P0"
    assert finding.title == "`Engine` is gone but still imported"
    assert [(place.path, place.line) for place in finding.places] == [
        ("app/__init__.py", 1),
        ("app/cli/main.py", 3),
        ("ci.sh", 2),
        ("examples/demo.py", 1),
    ]


def test_a_renamed_module_is_pointed_to(check):
    before = PACKAGE | {"app/main.py": "from app.core import run\n"}

    (finding,) = check(before, {"app/core.py": None, "app/engine.py": CORE})

    assert "`app/engine.py`" in finding.how


def test_a_file_that_moved_away_from_its_neighbour_is_not_said_to_remove_it(check):
    main = "from .core import run\n"

    (finding,) = check(PACKAGE | {"app/main.py": main}, {"app/main.py": None, "app/cli/main.py": main})

    assert finding.title == "`app.cli.core` is imported but does not exist"


def test_a_removed_package_is_not_mistaken_for_an_inner_namesake(check):
    before = {"core/__init__.py": "", "core/api.py": "A = 1\n", "main.py": "sys.path\nimport core.api\n"}

    (finding,) = check(PACKAGE | before, {"core/__init__.py": None, "core/api.py": None})

    assert finding.title == "`core` is gone but still imported"


@pytest.mark.parametrize("root", ["", "src/", "services/api/src/"])
@pytest.mark.parametrize(
    "statement", ["import app.absent", "from app.core import absent", "from . import absent"]
)
def test_a_new_import_of_nothing_fires_in_any_layout(places, root, statement):
    before = {root + path: text for path, text in PACKAGE.items()} | {"services/api/pyproject.toml": ""}

    assert places(before, {f"{root}app/main.py": statement}) == [f"{root}app/main.py:1"]


FIRES = {
    "dropped re-export": (
        {"app/__init__.py": "from .core import run\n", "main.py": "from app import run\n"},
        {"app/__init__.py": ""},
        "main.py",
    ),
    "dropped import of a plain module": (
        {"app/api.py": "from .core import run\n", "main.py": "from app.api import run\n"},
        {"app/api.py": ""},
        "main.py",
    ),
    "name lost behind a star import": (
        {"app/__init__.py": "from .core import *\n", "main.py": "from app import run\n"},
        {"app/core.py": ""},
        "main.py",
    ),
    "dropped star import": (
        {"app/__init__.py": "from .core import *\n", "app/main.py": "from . import run\n"},
        {"app/__init__.py": ""},
        "app/main.py",
    ),
    "package importing its own deleted module": (
        {"app/__init__.py": "from . import core\n"},
        {"app/core.py": None},
        "app/__init__.py",
    ),
    "deleted module of a namespace package": (
        {"space/a.py": "A = 1\n", "space/b.py": "from space.a import A\n"},
        {"space/a.py": None},
        "space/b.py",
    ),
    "deleted sibling of a script": (
        {"jobs/helper.py": "A = 1\n", "jobs/go.py": "import helper\n"},
        {"jobs/helper.py": None},
        "jobs/go.py",
    ),
    "guard taken away": (
        {"main.py": "try:\n    import app.absent\nexcept ImportError:\n    pass\n"},
        {"main.py": "import app.absent\n"},
        "main.py",
    ),
    "name that is only local": (
        {},
        {"app/core.py": "def f():\n    local = 1\n", "main.py": "from app.core import local\n"},
        "main.py",
    ),
    "newer syntax": ({}, {"main.py": "import app.absent\ntype Pair[T] = tuple[T, T]\n"}, "main.py"),
}


@pytest.mark.parametrize(("before", "after", "path"), FIRES.values(), ids=FIRES)
def test_fires(places, before, after, path):
    assert places(PACKAGE | before, after) == [f"{path}:1"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tests/test_core.py", "import app.absent\n"),
        ("examples/demo.py", "import app.absent\n"),
        ("app/main.py", "def main():\n    import app.absent\n"),
        ("checks.py", "import pytest, app.absent\ndef test_it(): ...\n"),
    ],
)
def test_is_p1_when_the_program_still_loads(check, path, text):
    assert [finding.severity for finding in check(PACKAGE, {path: text})] == ["P1"]


def test_every_way_of_binding_a_name_counts(places):
    module = """\
import os.path, json as j
a = b = 1
(c, [d, *e]) = 1, [2]
f: int = 1
for g in []: pass
with open("x") as h: pass
if (i := 1):
    try:
        from fast import k
    except ImportError:
        l = None
@decorated
async def m():
    global n
type O = int
"""
    importer = "from app.names import os, j, a, b, c, d, e, f, g, h, i, k, l, m, n, O, __doc__, path\n"

    assert places(PACKAGE, {"app/names.py": module, "main.py": importer.replace(", path", "")}) == []
    assert places({}, {"main.py": importer}) == ["main.py:1"]


QUIET = {
    "installed packages": ({}, {"main.py": "import numpy.absent\nfrom torch import nn\n"}),
    "submodules and namespace packages": (
        {"app/plugins/one.py": ""},
        {"main.py": "from app import core, plugins\nimport app.plugins.one\n"},
    ),
    "guards": (
        {},
        {
            "a.py": "try:\n    import app.absent\nexcept (OSError, ImportError):\n    pass\n",
            "b.py": "if TYPE_CHECKING:\n    import app.absent\n",
            "c.py": "with suppress(ModuleNotFoundError):\n    import app.absent\n",
            "d.py": "if sys.version_info < (3,):\n    import app.absent\n",
        },
    ),
    "names that may be supplied": (
        {
            "app/lazy.py": "def __getattr__(name): ...\n",
            "app/star.py": "from numpy import *\n",
            "app/made.py": "globals().update(x=1)\n",
        },
        {"main.py": "from app.lazy import x\nfrom app.star import x\nfrom app.made import x\n"},
    ),
    "compiled and generated modules": (
        {"app/fast.pyx": "", "setup.py": "Extension('app.native')\n"},
        {"main.py": "from app.fast import x\nimport app.native, app._version, app.api_pb2\n"},
    ),
    "folders named like installed packages": (
        {"docker/build.py": "", "tests/yaml/__init__.py": "", "json.py": ""},
        {"main.py": "import docker.errors\nfrom yaml import dump\nfrom json import loads\n"},
    ),
    "a script's own sibling": (
        {"utils.py": "", "jobs/utils.py": "x = 1\n"},
        {"jobs/go.py": "from utils import x\n"},
    ),
    "a far namesake of a sibling or a library": (
        {
            "far/helper.py": "",
            "far/datasets.py": "",
            "app/helper.py": "",
            "app/go.py": "import helper, datasets\n",
        },
        {"far/helper.py": None, "far/datasets.py": None},
    ),
    "a copy replaced by a requirement": (
        {"six.py": "", "main.py": "import six\n"},
        {"six.py": None, "requirements.txt": "six>=1\n"},
    ),
    "already broken, then respelled": (
        {"app/main.py": "from .core import absent\n"},
        {"app/main.py": "import os\nfrom app.core import absent\n"},
    ),
    "already broken, then moved": (
        {"app/a.py": "import app.absent\nA = 1\n"},
        {"app/a.py": "A = 1\n", "app/b.py": "import app.absent\n"},
    ),
    "module turned into a package": (
        {"main.py": "from app.core import run\n"},
        {"app/core.py": None, "app/core/__init__.py": "from .a import *\n", "app/core/a.py": CORE},
    ),
    "star imports in a circle": (
        {"app/a.py": "from .b import *\n", "app/b.py": "from .a import *\nx = 1\n"},
        {"main.py": "from app.a import x\n"},
    ),
    "text and vendored code": (
        {"a.py": "'from app.core import run'\n", "vendor/b.py": "from app.core import run\n"},
        {"app/core.py": ""},
    ),
}


@pytest.mark.parametrize(("before", "after"), QUIET.values(), ids=QUIET)
def test_stays_quiet(places, before, after):
    assert places(PACKAGE | before, after) == []


def test_a_removed_export_is_a_question_since_its_users_are_elsewhere(review):
    before = {"app/__init__.py": "Old = Kept = 1\n__all__ = ['Old', 'Kept']\n"}

    report = review(before, {"app/__init__.py": "Kept = 1\n__all__ = ['Kept']\n"})

    assert report.findings == ()
    assert report.open_questions == (
        "Do other projects import `Old`, which `app/__init__.py` no longer exports?",
    )


def test_fires_on_a_removed_name_that_is_used_through_its_module(check):
    before = {
        "app/__init__.py": "",
        "app/util.py": "def slug(): ...\nkept = 1\n",
        "app/alias.py": "import app.util as tools\nNAME = tools.slug()\n",
        "app/later.py": "from . import util\ndef f():\n    return util.slug.__name__, util.kept\n",
        "app/plain.py": "import app.util\napp.util.slug()\n",
        "app/local.py": "from app import util\ndef f(util):\n    return util.slug()  # util.slug\n",
        "app/guarded.py": "from app import util\nif hasattr(util, 'slug'):\n    util.slug()\n",
        "app/other.py": "import text\ntext.slug()\n",
    }

    (finding,) = check(before, {"app/util.py": "kept = 1\n"})

    assert (finding.severity, finding.title) == ("P0", "`slug` is gone but still used")
    assert [place.path for place in finding.places] == ["app/alias.py", "app/plain.py", "app/later.py"]


def test_stays_quiet_on_a_folder_that_a_generator_writes(places):
    after = {
        "Makefile": "client:\n\tgenerate --output=app/client\n",
        "app/a.py": "from app.messages import order_pb2\nfrom app.client import Client\n",
    }

    assert places({"app/__init__.py": ""}, after) == []


def test_a_library_is_not_taken_for_a_removed_package_of_the_same_name(places):
    before = {
        "app/gym/__init__.py": "import sys\nsys.modules[__name__] = Lazy()\n",
        "app/gym/tools.py": "",
        "examples/play.py": "import sys\nsys.path.append('app')\nimport gym.core\nimport gym.tools\n",
    }
    after = {"app/gym/__init__.py": None, "app/gym/tools.py": None}

    assert places(PACKAGE | before, after) == ["examples/play.py:4"]


def test_a_sample_app_is_not_the_program(check):
    importers = {
        "test_apps/shop/main.py": "from app.core import Engine\n",
        "apps/shop/main.py": "from app.core import run\n",
    }

    findings = check(PACKAGE | importers, {"app/core.py": ""})

    assert {each.places[0].path: each.severity for each in findings} == {
        "test_apps/shop/main.py": "P1",
        "apps/shop/main.py": "P0",
    }

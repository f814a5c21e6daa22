"""Every remover is set against every importer, and the merged tree must agree."""

from dataclasses import replace

import pytest

from reviewhub.analysis.collisions import keys, wording
from reviewhub.analysis.collisions.breaks import Snapshot, breaks_between
from reviewhub.analysis.collisions.landed import landed_breaks
from reviewhub.analysis.collisions.reading import footprint_of, landing_of
from reviewhub.analysis.scope import Scope
from reviewhub.git.merges import bench_for
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from tests.support.repos import GitRepo

CORE, INIT, APP = "src/pkg/core.py", "src/pkg/__init__.py", "src/pkg/app.py"
REST = "\n\nLIMIT = 1\nSPEED = 2\nWIDTH = 3\nDEPTH = 4\n"
SPIN, TURN = "def spin():\n    return 1\n", "def turn():\n    return 1\n"
BASE = {
    "pyproject.toml": "",
    INIT: "from pkg.tools import oil\n",
    CORE: SPIN + REST,
    "src/pkg/tools.py": "def oil():\n    pass\n",
    "src/pkg/everything.py": "from .core import *\n",
    APP: "import pkg.core\n",
    "src/helpers.py": "def aid():\n    pass\n",
}
IMPORTERS = {
    "absolute": {"tests/test_a.py": "from pkg.core import spin as go\n"},
    "relative, in a function": {"src/pkg/sub/b.py": "def f():\n    from ..core import spin\n"},
    "attribute": {APP: "import pkg.core\n\npkg.core.spin.cache_clear()\n"},
    "through a star": {"c.py": "from pkg.everything import spin\n"},
    "module": {"d.py": "import pkg.core\n"},
    "module as a name": {"e.py": "from pkg import core\n"},
    "re-export": {"f.py": "from pkg import oil\n"},
    "top module": {"g.py": "import helpers\n"},
    "guarded": {"h.py": "try:\n    from pkg.core import spin\nexcept ImportError:\n    spin = None\n"},
    "a library's": {"i.py": "from other.core import spin\n"},
    "brings its own": {"j.py": "from pkg.core import spin\n", CORE: f"{SPIN}{REST}spin = print\n"},
}
OF_SPIN = {"absolute", "relative, in a function", "attribute"}
REMOVERS = {
    "renames a function": ({CORE: TURN + REST}, {*OF_SPIN, "through a star"}),
    "keeps an alias": ({CORE: f"{TURN}\n\nspin = turn{REST}"}, set()),
    "moves and re-exports": ({CORE: f"from .new import spin{REST}", "src/pkg/new.py": SPIN}, set()),
    "makes it a package": ({CORE: None, "src/pkg/core/__init__.py": SPIN + REST}, set()),
    "renames a module": (
        {CORE: None, "src/pkg/heart.py": SPIN + REST, "src/pkg/everything.py": "from .heart import *\n"},
        {*OF_SPIN, "module", "module as a name", "brings its own"},
    ),
    "drops a re-export": ({INIT: ""}, {"re-export"}),
    "drops a star": ({"src/pkg/everything.py": ""}, {"through a star"}),
    "deletes a top module": ({"src/helpers.py": None}, {"top module"}),
}


@pytest.fixture(scope="module")
def landed(tmp_path_factory):
    git = GitRepo(tmp_path_factory.mktemp("breaks"))
    tip = git.commit(BASE)
    with bench_for(Repo(git.path), tip, tip) as bench:
        footprints = {}
        for name, files in (IMPORTERS | {name: files for name, (files, _) in REMOVERS.items()}).items():
            head = git.push_pull(1, files)
            footprints[name] = replace(
                footprint_of(Scope(landing_of(bench, head, Limits()), Limits())), head=head
            )
        yield bench, footprints


@pytest.mark.parametrize("name", REMOVERS)
def test_a_remover_breaks_just_these(landed, name):
    bench, footprints = landed
    remover, broken = footprints[name], set()
    for other in IMPORTERS:
        importer = footprints[other]
        if breaks := breaks_between(remover, importer):
            assert set(keys.sought_by(remover)) & set(keys.held_by(importer))
            assert set(keys.sought_by(importer)) & set(keys.held_by(remover))
            if Snapshot(bench.repo, bench.land_both(remover.head, importer.head).tree, Limits()).confirmed(
                breaks
            ):
                broken.add(other)
            else:
                assert not any(each.is_sure for each in breaks), other
    assert broken == REMOVERS[name][1]


def test_the_evidence_names_what_goes_and_who_needs_it(landed):
    _, footprints = landed
    breaks = breaks_between(footprints["renames a module"], footprints["attribute"])
    assert wording.of_breaks(7, 3, breaks).evidence == (
        "#7 removes the module `pkg.core`, which #3 starts to use in `src/pkg/app.py`.",
    )


@pytest.mark.parametrize(
    ("merged", "still_open", "is_removal"),
    [
        ("deletes a top module", "top module", True),
        ("renames a function", "attribute", True),
        ("attribute", "renames a function", False),
        ("renames a function", "a library's", None),
        ("renames a function", "guarded", None),
    ],
)
def test_the_half_that_has_landed_is_traced_to_its_commit(landed, merged, still_open, is_removal):
    first, footprints = landed
    tip = footprints[merged].head
    with bench_for(first.repo, tip, tip) as bench:
        scope = Scope(landing_of(bench, footprints[still_open].head, Limits()), Limits())
        found = list(landed_breaks(scope, footprint_of(scope), bench.repo, [first.tip]))
    assert [(each.commit, each.is_removal) for each in found] == (
        [] if is_removal is None else [(tip, is_removal)]
    )

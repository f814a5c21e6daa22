import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.outline.reading import outline_of
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from reviewhub.reports.starter.module import untested
from tests.support.outlining import outline

LAYERS = """\
def build(): ...
def rebuild(): ...
class Attention:
    def forward(self, x): ...
    def reset(self): ...
class Norm:
    def forward(self, x): ...
"""
PROJECT = {
    "net/__init__.py": "from .layers import Norm, rebuild as again\ndef __getattr__(name): ...\n",
    "net/layers.py": LAYERS,
    "net/fast.py": "from net.layers import Attention\nclass Fast(Attention):\n    def reset(self): ...\n",
    "net/other.py": "def build(): ...\nclass Other:\n    def forward(self): ...\n",
}


@pytest.mark.parametrize(
    ("test", "touched"),
    [
        ("from net.layers import build\nbuild()", {"build"}),
        ("def test():\n    from net.layers import build as make\n    make()", {"build"}),
        ("import net.layers\nnet.layers.build()", {"build"}),
        ("import net.layers as nl\nnl.build()", {"build"}),
        ("from net import layers\nlayers.build()", {"build"}),
        ("from net.layers import *\nbuild()", {"build"}),
        ("from net import again\nagain()", {"rebuild"}),
        ("from net import build  # through __getattr__\nbuild()", {"build"}),
        ("from net import Norm\nNorm().forward(1)", {"Norm", "Norm.forward"}),
        ("from net import Norm\nnorm = Norm().cpu()\nnorm(1)", {"Norm", "Norm.forward"}),
        ("from net import Norm\nNorm()(1)", {"Norm", "Norm.forward"}),
        ("from net import Norm\nNorm().cpu()", {"Norm"}),
        ("from net.fast import Fast\nfast = Fast()\nfast.forward(fast.reset())", {"Attention.forward"}),
        ("from net.layers import build\nbuild().reset().forward(1)", {"build", "Attention.reset"}),
        ("from net.layers import build  # build()\n'build()'\nrun(build=1)", set()),
        ("from net.other import build, Other\nbuild()\nOther().forward()", set()),
        ("import torch\ndef build(): ...\nbuild()\ntorch.nn.Linear().forward(1)", set()),
        ("import game\nfrom net.layers import Attention\ngame.reset(Attention)", {"Attention"}),
    ],
)
def test_a_test_touches_what_it_imports_and_uses(test, touched):
    found = outline({}, PROJECT | {"tests/test_net.py": test})

    assert {each.name for each in found.symbols if each.tests and each.module == "net.layers"} == touched


def test_the_unchanged_tests_of_the_head_count(git_repo):
    uses = "from net.layers import {0}\ndef test():\n    {0}()\n".format
    before = {
        "tests/test_a.py": uses("build"),
        "tests/test_b.py": uses("Norm"),
        "examples/a.py": uses("rebuild"),
    }
    base = git_repo.commit(before)
    head = git_repo.commit(
        {"server/net/layers.py": LAYERS, "tests/test_b.py": None, "tests/test_c.py": "#" * 900}
    )
    change = Change.between(Repo(git_repo.path), base, head, Limits())

    found = outline_of(change, Limits())
    partial = outline_of(change, Limits(file_bytes=800))

    assert {each.name: each.tests for each in found.symbols if each.tests} == {"build": ("tests/test_a.py",)}
    assert (len(untested(found)), found.gaps) == (6, ())
    assert (untested(partial), partial.gaps) == ([], ("Tests that could not be read: `tests/test_c.py`.",))

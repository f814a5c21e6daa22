from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewhub.analysis.python.signatures import Arguments, read_signature

RULE = "code/call-mismatch"

CORE = """\
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import ClassVar, NamedTuple
from torch import nn

def run(job, /, retries=0, *, timeout=None): ...
def anything(*args, **kwargs): ...
@cache
def cached(key): ...

class Engine:
    def __init__(self, model, size=1): ...
    def step(self, batch): ...
    def __call__(self, batch): ...
    @classmethod
    def load(cls, path): ...
    @staticmethod
    def check(path): ...

class Child(Engine): ...
class Bare: ...
class Layer(nn.Module):
    def __init__(self, width): ...

@dataclass
class Config:
    kind: ClassVar[str] = "a"
    name: str
    tags: list = field(default_factory=list)
    cache: dict = field(init=False)

@dataclass
class Wide(Config):
    _: KW_ONLY
    width: int

class Pair(NamedTuple):
    left: int
    right: int = 0
"""
PACKAGE = {"app/__init__.py": "from .core import *\n", "app/core.py": CORE}


@pytest.fixture
def fires_as_marked(places):
    """Reviews new files, and expects a finding on just the lines that end in `#!`."""

    def fires_as_marked(after, before=PACKAGE):
        before, after = (
            {path: text and dedent(text) for path, text in side.items()} for side in (before, after)
        )
        marked = [
            f"{path}:{number}"
            for path, text in (before | after).items()
            for number, line in enumerate((text or "").split("\n"), 1)
            if line.endswith("#!")
        ]
        assert sorted(places(before, after)) == sorted(marked)

    return fires_as_marked


def test_functions_and_constructors(fires_as_marked):
    main = """
        from app.core import *
        run(1, 2, timeout=3)
        run(each for each in [])
        run(*jobs)
        run(1, **options)
        anything(1, 2, a=3)
        run()  #!
        run(1, 2, 3)  #!
        run(job=1)  #!
        run(1, 2, retries=2)  #!
        run(*jobs, bogus=1)  #!
        cached()  #!
        Engine("m", size=2), Child("m"), Bare(), Layer(1)
        Engine()  #!
        Child("m", bogus=1)  #!
        Bare(1)  #!
        Layer()  #!
        Config("a", []), Wide("a", width=1), Pair(1)
        Config()  #!
        Config("a", cache={})  #!
        Config("a", kind="b")  #!
        Wide("a", [], 1)  #!
        Pair(1, 2, 3)  #!
    """
    fires_as_marked({"main.py": main})


def test_methods(fires_as_marked):
    main = """
        from app.core import Engine

        class Mine(Engine):
            def __init__(self, other: "Engine | None"):
                super().__init__("m")
                super().__init__()  #!
                Engine.__init__(self, "m")
                Engine.__init__(self)  #!
                self.inner = Engine("m")
                self.other = other
                self.either = Engine("m") if other else make()

            def go(self):
                self.step(1), self.load(1), self.check(1), self.inherited(1), self.either.step()
                with self.lock as held:
                    self.step()  #!
                self.check(1, 2)  #!
                self.inner.step()  #!
                self.other.step()  #!
                return lambda: self.load()  #!

            @classmethod
            def make(cls):
                cls.step(cls(None), 1)
                cls.load()  #!
                return cls()  #!

        def use(declared: Engine, unknown):
            engine = Engine("m")
            engine.step(1), engine(1), Engine.step(engine, 1), unknown.step()
            engine.step(1, 2)  #!
            engine()  #!
            declared.step()  #!
            Engine("m").step()  #!
            Engine.load()  #!
            def local(a): ...
            local()  #!
    """
    fires_as_marked({"main.py": main})


@pytest.mark.parametrize("root", ["", "src/"])
def test_every_way_of_importing(fires_as_marked, root):
    main = """
        import app.core, app.core as c
        from app import core, run as exported
        from ..core import run as relative
        alias = relative
        app.core.run()  #!
        app.run()  #!
        c.run()  #!
        core.run()  #!
        exported()  #!
        relative()  #!
        alias()  #!
        def late():
            from app.core import cached
            cached()  #!
    """
    fires_as_marked({f"{root}app/cli/main.py": main}, {root + path: text for path, text in PACKAGE.items()})


def test_stays_quiet_on_definitions_that_it_cannot_be_sure_of(fires_as_marked):
    main = """
        import enum, typing
        from dataclasses import dataclass
        from lib import Base, Meta, wrap
        from app.core import Engine

        @wrap
        def wrapped(a): ...
        @typing.overload
        def either(a): ...
        def either(a, b): ...
        @wrap
        class Wrapped: ...
        class Foreign(Base): ...
        class Mixed(Base, Engine): ...
        class Custom(metaclass=Meta): ...
        class Made:
            def __new__(cls, *args): ...
        class Colour(enum.Enum):
            def __init__(self, a, b): ...
        @dataclass
        class Record(Base):
            a: int
        class Circle(Circle): ...
        class Mixin:
            def __init__(self):
                super().__init__(1)
                self.hook = print
                self.hook(1)
                self.handler(1)
            def hook(self): ...
            @property
            def handler(self): ...

        wrapped(), either(), Wrapped(1), Foreign(1), Mixed(), Custom(1)
        Made(1), Colour(1), Record(b=1), Circle(1)
    """
    fires_as_marked({"main.py": main})


def test_stays_quiet_on_names_that_may_mean_something_else(fires_as_marked):
    main = """
        from app.core import Engine, run, cached
        try:
            from app.core import Bare
        except ImportError:
            Bare = dict
        Bare(a=1)

        def by_parameter(run): run()
        def by_loop(items):
            for run in items: run()
        def by_context():
            with open("f") as run: run()
        def by_handler():
            try: pass
            except Exception as run: run()
        def by_walrus():
            if run := make(): run()
        def by_unpacking():
            _, run = make()
            run()
        def by_global():
            global cached
            cached = print
        def twice(flag):
            engine = Engine("m")
            if flag:
                engine = make()
            engine.step()
        cached(), [run() for run in []], lambda run: run()
    """
    others = {
        "starred.py": "from app.core import run\nfrom lib import *\nrun()\n",
        "patched.py": "from app import core\nwith patch('app.core.run'):\n    core.run()\n",
        "jobs/go.py": "from helper import run\nrun()\n",
        "elsewhere/helper.py": "def run(a): ...\n",
        "vendor/lib2.py": "from app.core import run\nrun()\n",
    }
    fires_as_marked({"main.py": main} | others)


def test_a_failure_that_is_expected_is_no_mistake(fires_as_marked):
    main = """
        from app.core import run
        with pytest.raises(TypeError):
            run()
        case.assertRaises(TypeError, lambda: run())
        try:
            run()
        except (ValueError, TypeError):
            pass
        if "extra" in inspect.signature(run).parameters:
            run(1, extra=1)
        try:
            run()  #!
        except Exception:
            pass
    """
    fires_as_marked({"main.py": main})


def test_an_override_counts_only_if_it_can_take_the_call(fires_as_marked):
    base = """
        class Base:
            def go(self):
                self.first(1)
                self.second(1)  #!
            def first(self): ...
            def second(self): ...
    """
    before = {
        "middle.py": "from base import Base\nclass Middle(Base):\n    def second(self): ...\n",
        "leaf.py": "from middle import Middle\nclass Leaf(Middle):\n    def first(self, a): ...\n",
    }
    fires_as_marked({"base.py": base}, before)


def test_a_changed_signature_finds_its_callers_everywhere(fires_as_marked):
    padding = "\n" * 9
    core = f"{CORE}{padding}run(1)  #!\n"
    callers = {
        "aliased.py": "from app import run as go\ngo(1)  #!\ngo(1, 2)\n",
        "inherits.py": "from app import Child\nclass Far(Child): ...\n",
        "builds.py": "from inherits import Far\nFar('m', size=2)  #!\nFar('m')\n",
        "extends.py": "import app\nclass A(app.Engine):\n def __init__(self):\n  super().__init__(1,2) #!\n",
        "method.py": "from app import Engine\nengine = Engine('m')\nengine.step(batch=1)  #!\n",
        "record.py": "from app import Wide\nWide(name='a', width=1)  #!\n",
        "namesake.py": "def run(a): ...\nrun(1)\n",
        "old.py": "from app import run\nrun(1, 2, bogus=3)\n",
    }
    changed = (
        core.replace("retries=0", "retries")
        .replace("model, size=1", "model")
        .replace("step(self, batch)", "step(self, items)")
        .replace("name: str", "title: str")
    )
    fires_as_marked({"app/core.py": changed}, PACKAGE | callers | {"app/core.py": core})


def test_a_changed_import_can_break_a_call_far_below_it(fires_as_marked):
    main = "from old import run\n" + "\n" * 9 + "run()  #!\n"
    before = PACKAGE | {"old.py": "def run(): ...\n", "main.py": main}

    fires_as_marked({"main.py": main.replace("old", "app")}, before)


def test_a_local_function_and_one_that_moves_have_stale_callers_too(fires_as_marked):
    local = "def outer():\n    def inner(a): ...\n" + "\n" * 9 + "    inner(1)  #!\n"
    before = {
        "app/__init__.py": "from .a import *\nfrom .b import *\n",
        "app/a.py": "def run(): ...\n",
        "app/b.py": "B = 1\n",
        "main.py": "from app import run\nrun()  #!\n",
        "local.py": local,
    }
    after = {"app/a.py": "", "app/b.py": "B = 1\ndef run(job): ...\n", "local.py": local.replace("(a)", "()")}

    fires_as_marked(after, before)


def test_only_what_the_change_causes(fires_as_marked):
    head = "from app import run, cached\n"
    before = {
        "edited.py": f"{head}def f():\n    run(1, bogus=1)\n",
        "from.py": f"{head}def g():\n    cached()\n",
        "copied.py": f"{head}def h():\n    run()\n",
    }
    after = {
        "edited.py": f"{head}def f():\n    run(2, bogus=2)\n",
        "from.py": "",
        "to.py": "import app\n\n\ndef moved():\n    return app.cached()\n",
        "copied.py": f"{head}def h():\n    run()\ndef i():\n    run()  #!\n",
    }
    fires_as_marked(after, PACKAGE | before)


def test_the_finding_shows_the_signature_and_the_likely_fix(check):
    (finding,) = check(PACKAGE, {"main.py": "from app import run\ndef main():\n    run(1, time_out=1)\n"})

    assert finding.what == (
        "The signature is `run(job, /, retries=..., *, timeout=...)`, in `app/core.py`. "
        "`main` in `main.py` passes `time_out`, which it does not take."
    )
    assert "`timeout`" in finding.how


def test_the_title_says_whether_the_call_or_the_signature_changed(check):
    calls = "from app import run, cached\nrun(\n    1,\n)\ncached(1)\n"
    after = {"main.py": calls.replace("    1,\n", ""), "app/core.py": CORE.replace("cached(key)", "cached()")}

    assert {finding.title for finding in check(PACKAGE | {"main.py": calls}, after)} == {
        "`run` is called with arguments that do not fit",
        "`cached` changed, but is still called the old way",
    }


def test_endless_chains_and_broken_code_raise_nothing(review):
    after = {
        "bases.py": "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1200)) + "C1200(1)",
        "names.py": "".join(f"a{n + 1} = a{n}\n" for n in range(1200)) + "a1200(1)",
        "deep.py": "def f(a): ...\n" + "f(" * 600 + ")" * 600,
        "a.py": "from b import f\nf()\n",
        "b.py": "from a import f\nf(\n",
    }

    assert review(PACKAGE, after).validation.failed == ()


KEYWORDS = st.sets(st.sampled_from("abcdez"), max_size=3)


@st.composite
def parameter_lists(draw):
    parts = ["a", "b=0", "/", "c=0", draw(st.sampled_from(["*", "*rest"])), "d", "e=0", "**more"]
    text = ", ".join(part for part in parts if draw(st.booleans()))
    try:
        return f"({text})", eval(f"lambda {text}: None")
    except SyntaxError:
        return "(a, c)", lambda a, c: None


def takes(function, positional, keywords):
    try:
        function(*range(positional), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(parameter_lists(), parameter_lists(), st.integers(0, 4), KEYWORDS)
def test_signatures_agree_with_python(one, other, positional, keywords):
    signature = read_signature(one[0])
    fits = not any(signature.faults(Arguments(positional, tuple(keywords), False, False)))

    assert fits == takes(one[1], positional, keywords)
    if fits and read_signature(other[0]).covers(signature):
        assert takes(other[1], positional, keywords)


def test_a_call_in_a_test_that_is_switched_off_never_runs(places):
    text = """\
from lib import run
@pytest.mark.skip(reason="later")
def test_skipped(): run()
def _test_hidden(): run()
def _test_shared(): run()
@pytest.mark.skipif(WINDOWS, reason="paths")
def test_mostly(): _test_shared(), run()
"""

    assert places({"lib.py": "def run(job): ...\n"}, {"test_a.py": text}) == ["test_a.py:5", "test_a.py:7"]

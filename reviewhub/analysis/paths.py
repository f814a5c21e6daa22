"""What a path says about its file."""

import re
from collections.abc import Iterator
from enum import StrEnum
from posixpath import splitext


class Language(StrEnum):
    PYTHON = "Python"
    JSON = "JSON"
    YAML = "YAML"
    TOML = "TOML"
    SHELL = "shell"
    PROSE = "prose"
    OTHER_CODE = "other code"
    UNKNOWN = "unknown"

    @property
    def is_parsed(self) -> bool:
        return self in {Language.PYTHON, Language.JSON, Language.YAML, Language.TOML}


CODE = (Language.PYTHON, Language.OTHER_CODE)
_SUFFIXES = {
    Language.PYTHON: ".py .pyi",
    Language.JSON: ".json",
    Language.YAML: ".yaml .yml",
    Language.TOML: ".toml",
    Language.SHELL: ".sh .bash",
    Language.PROSE: ".md .markdown .mdx .rst .adoc",
    Language.OTHER_CODE: (
        ".c .cc .cpp .cs .cu .cuh .cxx .go .h .hip .hpp .java .js .jsx .kt .mjs .php .pyx .rb .rs .scala "
        ".swift .ts .tsx"
    ),
}
_LANGUAGES = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def _matching(*, folders: str, names: str = "(?!)") -> re.Pattern[str]:
    return re.compile(rf"(?:^|/)(?:(?:{folders})/|(?:{names})\Z)")


_TEST = _matching(
    folders=r"[Tt]ests?|testing|__tests__|e2e|\w+[_-]tests",
    names=r"test_[^/]*|tests?\.py|conftest\.py|[^/]*(?:[_.](?:tests?|spec)|[a-z]Tests?)\.\w+",
)
_FIXTURE = _matching(folders=r"_*fixtures?_*|test[_-]?data|_*snapshots_*|tests?/(?:data|resources|cases)")
_SAMPLES = r"examples?|samples?|demos?|tutorials?|(?:test|example|sample|demo)[_-]?(?:app|project|site)s?"
_ACCESSORY = _matching(
    folders=rf"{_SAMPLES}|docs?|bench(?:marks?)?|scripts?|\.[^/]+",
    names=r"setup\.py|noxfile\.py",
)
_VENDORED = _matching(folders=r"_?vendor(?:ed)?|(?:third|3rd)[_-]?party|node_modules|site-packages")
_GENERATED = _matching(
    folders=r"_*generated_*",
    names=r"[^/]*(?:_pb2(?:_grpc)?\.pyi?|\.pb\.\w+|\.min\.\w+|\.lock|-lock\.(?:json|yaml))"
    r"|LC_MESSAGES/[^/]*\.js",  # Compiled from the `.po` file beside it.
)
_FOR_AGENTS = _matching(folders=r"\.agents|\.claude|\.codex|\.cursor|skills", names=r"AGENTS\.md|CLAUDE\.md")
_TEST_MODULE = re.compile(r"(?:^|/)(?:test_[^/]*|tests|[^/]*_test)\.py\Z")
_ENTRY_POINTS = _matching(folders=r"entry_?points?|api|sdk|public", names=r"(?:api|client|sdk)\.py")
_PRIVATE = re.compile(r"(?:^|/)(?:_[a-z]|internals?/)")
_CONTAINER = re.compile(r"docker|container|compose|k8s|kubernetes|helm|\.buildkite/|\.github/", re.IGNORECASE)
_BENCHMARK = re.compile(
    r"(?:^|[/_-])(?:(?:micro)?bench(?:marks?|marking)?|evals?|evaluat(?:e|ions?|ors?)|experiments?|profiling)(?:[/_.-]|\Z)"
)
_EXAMPLE = _matching(folders=rf"{_SAMPLES}|notebooks?|recipes?|cookbooks?")


def language_of(path: str) -> Language:
    return _LANGUAGES.get(splitext(path)[1].lower(), Language.UNKNOWN)


def folders_above(path: str) -> Iterator[str]:
    """Innermost first, without the root."""
    while path := path.rpartition("/")[0]:
        yield path


def is_test(path: str) -> bool:
    return bool(_TEST.search(path)) or is_fixture(path)


def is_not_test(path: str) -> bool:
    return not is_test(path)


def holds_tests(path: str) -> bool:
    """A test runner would collect it."""
    return bool(_TEST_MODULE.search(path)) and not is_fixture(path)


def holds_entry_points(path: str) -> bool:
    """Where a project keeps what its users call."""
    return (
        bool(_ENTRY_POINTS.search(path)) and not _PRIVATE.search(path) and not re.search(r"util|helper", path)
    )


def is_importable(path: str) -> bool:
    return all(part.isidentifier() for part in splitext(path)[0].split("/")[-3:])


def is_on_the_surface(path: str) -> bool:
    """Where callers from other projects come in: entry points, and the top two levels of a package."""
    is_shallow = re.sub(r"^(?:src|python|lib)/", "", path).count("/") <= 2 and not _PRIVATE.search(path)
    return is_product(path) and (is_shallow or holds_entry_points(path))


def describes_a_container(path: str) -> bool:
    return bool(_CONTAINER.search(path))


def is_fixture(path: str) -> bool:
    """Input for a test, which may be malformed on purpose."""
    return bool(_FIXTURE.search(path))


def is_product(path: str) -> bool:
    """Part of the program itself, unlike its tests, examples, benchmarks and scripts."""
    return (
        not is_test(path) and not _ACCESSORY.search(path) and not path.startswith(("tools/", "experimental/"))
    )


def is_benchmark(path: str) -> bool:
    """Code that measures or evaluates, and is no test of such code."""
    return bool(_BENCHMARK.search(path)) and not is_test(path)


def is_example(path: str) -> bool:
    return bool(_EXAMPLE.search(path))


def is_vendored_or_generated(path: str) -> bool:
    return bool(_VENDORED.search(path) or _GENERATED.search(path))


def is_public_doc(path: str) -> bool:
    is_text_page = path.endswith(".txt") and path.startswith(("doc/", "docs/"))
    is_page = language_of(path) is Language.PROSE or is_text_page
    return is_page and not _FOR_AGENTS.search(path) and not is_fixture(path)

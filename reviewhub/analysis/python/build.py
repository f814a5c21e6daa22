"""Modules that are not in the tree, yet exist once the project is built and installed."""

import re

from reviewhub.analysis.python.facts import Import
from reviewhub.analysis.python.resolver import Gap
from reviewhub.analysis.scope import Scope

_BUILD_FILE = re.compile(
    r"(?:^|/)(?:setup\.(?:py|cfg)|(?:pyproject|Cargo)\.toml|CMakeLists\.txt|meson\.build|Makefile"
    r"|requirements[^.]*\.txt)\Z"
)
_USUALLY_GENERATED = re.compile(r"_?version|_C|_C_\w+|\w+_pb2(?:_grpc)?")
_NATIVE_SUFFIXES = (".c", ".cc", ".cpp", ".cu", ".pyx", ".rs")


class Build:
    """What the head's build files say. Get it through `Scope.shared`."""

    def __init__(self, scope: Scope) -> None:
        entries = {path: entry for path, entry in scope.head_tree.items() if _BUILD_FILE.search(path)}
        self._text = "\n".join(source.text for source in scope.read(entries).values())
        self._has_native_code = any(path.endswith(_NATIVE_SUFFIXES) for path in scope.head_tree)

    def supplies(self, gap: Gap, statement: Import | None = None, *, was_committed: bool) -> bool:
        if not gap.name and statement and statement.words[-1].endswith(("_pb2", "_pb2_grpc")):
            return True  # protoc writes the whole folder.
        return self._takes_over(gap) if was_committed else self._generates(gap)

    @property
    def needs_torch_2_6(self) -> bool:
        """From that version on, `torch.load` runs no code by default. vLLM has needed it since 0.8."""
        return self._mentions(
            r"\btorch *[>=~]= *(?:2\.(?:[6-9]|\d\d)|[3-9])|\bvllm *[>=~]= *0\.(?:[89]|\d\d)"
        )

    def _generates(self, gap: Gap) -> bool:
        """Whether a module that was never committed is compiled or written by the build."""
        if gap.name and gap.path.endswith(".py") and not gap.path.endswith("__init__.py"):
            return False  # Only a package can gain a name by gaining a module.
        if _USUALLY_GENERATED.fullmatch(gap.leaf) or (self._has_native_code and gap.leaf.startswith("_")):
            return True
        if not gap.name and self._mentions(rf"(?:out\w*[= ]|-o |> ?)(?:\./)?{re.escape(gap.path)}\b"):
            return True
        dotted = re.escape(f"{gap.module}.{gap.name}" if gap.name else gap.module)
        leaf = re.escape(gap.leaf)
        return self._mentions(rf"""["']{dotted}["']|\b{leaf}\.py\b|_add_module\(\s*{leaf}\b""")

    def _takes_over(self, gap: Gap) -> bool:
        """Whether a module that was deleted is now generated, or installed as a requirement."""
        if gap.name:
            return False
        if "." in gap.module:
            return bool(_USUALLY_GENERATED.fullmatch(gap.leaf))
        distribution = re.escape(gap.module).replace("_", "[_-]")
        listed = rf"""(?:^|[\[,])[ \t]*["']?{distribution}[ \t]*(?:$|[\[<>~!;@"']|==)"""
        return self._mentions(listed)

    def _mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._text, re.MULTILINE))

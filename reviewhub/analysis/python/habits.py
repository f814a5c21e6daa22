"""What the base already does as a matter of course. Text is searched, and nothing is parsed."""

import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import dirname

from reviewhub.analysis import paths
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source

_PRECEDENTS = 3  # Fewer may be slips.
_MESSAGE = re.compile(r"""^[ \t]*print\(\s*f?["'](?!\W*(?i:debug))""", re.MULTILINE)
_LOGGER = re.compile(r"\b(?i:\w*logger|_?log|logging)\.(?:debug|info|warning|error|exception|getLogger)\(")
_TORCH_LOAD = re.compile(r"^[^#\n]*?\btorch\.load\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", re.MULTILINE)


class Habits:
    """Get it through `Scope.shared`. Other files are read only once something is asked of them."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._printing: dict[str, bool] = {}  # By folder.

    def prints_messages(self, file: ChangedFile) -> bool:
        """The file has no logger, and it or its folder speaks through `print`."""
        if any(_LOGGER.search(source.text) for source in (file.base, file.head) if source):
            return False
        if file.base and _speak_through_print([file.base]):
            return True
        if (folder := dirname(file.path)) not in self._printing:
            self._printing[folder] = _speak_through_print(self._modules_in(folder))
        return self._printing[folder]

    def trusts_checkpoints(self, path: str, *, explicitly: bool) -> bool:
        """Most `torch.load` calls of the top package allow pickle. A script follows the whole project."""
        package = "".join(path.removeprefix("src/").partition("/")[:2]) if paths.is_product(path) else ""
        calls = [call for where, call in self._torch_loads if where.removeprefix("src/").startswith(package)]
        careful = sum("weights_only=True" in call for call in calls)
        alike = sum(
            "weights_only=False" in call or not (explicitly or "weights_only" in call) for call in calls
        )
        return alike >= _PRECEDENTS and alike > careful

    def _modules_in(self, folder: str) -> list[Source]:
        entries = {
            path: entry
            for path, entry in self._scope.base_tree.items()
            if path.endswith(".py") and dirname(path) == folder and paths.is_product(path)
        }
        sources = self._scope.read(entries, may_be_data=True).values()
        return [source for source in sources if not source.is_a_program]

    @cached_property
    def _torch_loads(self) -> list[tuple[str, str]]:
        """The path and the arguments of each."""
        edited = [file.base for file in self._scope.files if file.base and file.is_authored]
        others = self._scope.bystanders(["load"], suffixes=(".py",), may_be_data=True)
        return [
            (source.path, arguments)
            for source in (*edited, *others)
            if source.path.endswith(".py") and "torch.load(" in source.text and paths.is_not_test(source.path)
            for arguments in _TORCH_LOAD.findall(source.text)
        ]


def _speak_through_print(sources: Iterable[Source]) -> bool:
    logging, printing = 0, []
    for source in sources:
        if _LOGGER.search(source.text):
            logging += 1
        elif messages := len(_MESSAGE.findall(source.text)):
            printing.append(messages)
    return sum(printing) >= _PRECEDENTS and len(printing) > logging

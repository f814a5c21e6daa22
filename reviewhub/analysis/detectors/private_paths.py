"""Recognises absolute paths that exist only on one person's machine."""

import re
from collections.abc import Iterator

from reviewhub.analysis.hits import Side
from reviewhub.analysis.patterns import compile_pattern

_CLUE = compile_pattern(
    r"Users|/(?:home|root|mnt|Volumes|(?:data|disk|ssd|nvme)\d|scratch|nfs|gpfs|lustre|raid)"
)
_PATH = re.compile(
    r"""
    (?: (?<![\w./~$}>)\]*:-]) | (?<=file://) | (?<=:-) )  # Not the tail of a URL or of another path.
    (?:
        (?P<home> /home | /Users | [A-Za-z]:[\\/]{1,2}Users | /mnt/[a-z]/Users )
      | /root | /mnt | /Volumes | /(?:data|disk|ssd|nvme)\d+ | /(?:scratch|nfs|gpfs|lustre|raid)\d*
    )
    (?P<rest> (?: [\\/]{1,2} [\w.@+$%<>{}\[\]*…-]+ )+ )
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"[$%<{\[*…]|^\.\.\.|^(?:path|x{3,}|foo|bar)$|^(?:your|my|some)", re.IGNORECASE)
_STOCK_ACCOUNT = re.compile(
    r"user(?:[_-]?name)?\d?|name|me|you|example|alice|bob|j(?:ohn|ane)?[._-]?doe|john|jane|shared|public|default"
    r"|admin|ubuntu|ec2-user|runner|jovyan|vscode|node|app(?:user)?|docker|vagrant|linuxbrew|git|pi|dev"
    r"|(?:test|dummy|fake)(?:[_-]?user)?\d?",
    re.IGNORECASE,
)
_PART_OF_A_SITE = re.compile(
    r".*\.(?:html?|php|aspx?|jsx?|tsx?|vue|css|png)|dashboard|index|settings|profile|login"
)
_STOCK_FOLDER = re.compile(
    r"[a-z]|(?:data(?:set)?|model|checkpoint|weight|output|result|log|volume|share|secret|app)s?"
    r"|(?:nvme|disk|ssd)\d*|cache|storage|shared|nfs|efs|tmp|work(?:space)?|config|(?:mini|ana)conda\d?"
)


def private_paths(side: Side) -> Iterator[tuple[int, str]]:
    """Each one that the hunks show, with its line."""
    if _CLUE.search(side.file.diff.patch):
        yield from ((number, path) for number, text in side.lines() for path in _in_line(text))


def _in_line(text: str) -> Iterator[str]:
    for match in _PATH.finditer(text):
        parts = [part for part in re.split(r"[\\/]+", match["rest"]) if part]
        if _is_somebodys_home(parts[0]) if match["home"] else _is_somebodys_folder(parts):
            yield match[0].rstrip(".>]}*")


def _is_somebodys_home(account: str) -> bool:
    if _PART_OF_A_SITE.fullmatch(account):
        return False
    is_placeholder = _PLACEHOLDER.search(account) or account.isupper() or account.startswith(".")
    return not is_placeholder and not _STOCK_ACCOUNT.fullmatch(account.rstrip("."))


def _is_somebodys_folder(parts: list[str]) -> bool:
    """`/mnt/models/llama` is an example that anybody might write; `/mnt/lab42/llama` is not."""
    if parts[0] in {"nfs", "efs", "shared"} and len(parts) > 2:
        parts = parts[1:]  # People have their own folders on a shared disk.
    owner = parts[0]
    is_cache = owner.startswith(".") or parts[1:2] == [".cache"]
    return (
        len(parts) > 1 and not is_cache and not _STOCK_FOLDER.fullmatch(owner) and _is_somebodys_home(owner)
    )

"""From the addresses that a tool writes to the paths of a repository."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Container
from urllib.parse import unquote_to_bytes

from reviewhub.analysis.uploads.texts import kept
from reviewhub.git.text import decode_path

_DRIVE = re.compile(r"^/*([A-Za-z]):(?=/|$)")
_SCHEME = re.compile(r"^file:(?://localhost(?=/))?|^([a-z][a-z0-9+.-]+):(?=/)", re.IGNORECASE)
# A file here is somebody else's, even if the repository has one of the same name.
_INSTALLED = re.compile(
    r"^/usr/(?:local/)?(?:include|lib(?:32|64)?|share|cuda[^/]*)/|^/opt/(?:rocm[^/]*|homebrew)/"
    r"|/(?:site-packages|dist-packages|node_modules|_deps|\.cargo|\.rustup|Program Files[^/]*)/"
)


def from_uri(uri: str) -> str:
    raw = unquote_to_bytes(kept(uri)).replace(b"\\", b"/")
    return tidy(_SCHEME.sub(r"/\1", kept(decode_path(raw))))


def tidy(path: str) -> str:
    r"""With forward slashes and no detours. `C:\ci` becomes `/c:/ci`."""
    path = _DRIVE.sub(lambda drive: f"/{drive[1].lower()}:", kept(path).replace("\\", "/"))
    return path and posixpath.normpath(re.sub("^/+", "/", path))


def likely_roots(paths: Collection[str], known: Container[str]) -> list[str]:
    """The folders in which most of the absolute `paths` are `known` files, outermost first.

    One run has one checkout, so its files settle together what none could alone.
    """
    votes = Counter(
        path[: slash.end()]
        for path in paths
        if path.startswith("/")
        for slash in re.finditer("/", path)
        if path[slash.end() :] in known and not _is_installed(path, slash.end())
    )
    most = max(votes.values(), default=0)
    return sorted((root for root in votes if votes[root] == most), key=lambda root: (len(root), root))


def within(root: str, path: str) -> str | None:
    """The path in the repository, or None for one outside the checkout."""
    if not path.startswith("/"):
        return None if path.startswith("../") else path
    folder = root.rstrip("/") + "/"
    return path.removeprefix(folder) if root and path.startswith(folder) else None


def _is_installed(path: str, root_length: int) -> bool:
    """A repository may have a `node_modules` of its own, so the folder must begin above the root."""
    found = _INSTALLED.search(path)
    return found is not None and found.start() + 1 < root_length

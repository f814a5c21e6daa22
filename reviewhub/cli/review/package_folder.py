"""The folder that a package is written to, where nothing of anyone's may be lost."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewhub.analysis.wording import in_words
from reviewhub.errors import BadInput
from reviewhub.reports.package.names import TITLES
from reviewhub.reports.package.seal import is_untouched


def check(folder: Path) -> None:
    """Changes nothing, so that a review that fails leaves no empty folder."""
    with _explaining_errors(folder):
        nearest = next(each for each in (folder, *folder.parents) if each.is_symlink() or each.exists())
        if not nearest.is_dir():
            raise BadInput(f"--package needs a folder, and {str(nearest)!r} is not one.")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise BadInput(f"You may not write to {str(nearest)!r}. Give --package another folder.")
        if theirs := [name for name in TITLES if _is_somebodys(folder / name)]:
            raise BadInput(
                f"The package would replace {in_words(theirs)} in {str(folder)!r}, which somebody wrote or "
                "edited. Give --package another folder, or move that work away."
            )


def save(folder: Path, files: Mapping[str, bytes]) -> None:
    check(folder)  # Again, since a review takes a while.
    with _explaining_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        # A full disk must not leave half a file, which would then pass for somebody's work.
        with TemporaryDirectory(dir=folder) as staging:
            for name, content in files.items():
                Path(staging, name).write_bytes(content)
            for name in files:
                Path(staging, name).replace(folder / name)


def _is_somebodys(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return os.path.lexists(path)
    return not is_untouched(path.name, path.read_text(encoding="utf-8", errors="replace"))


@contextmanager
def _explaining_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"The package cannot be written to {str(folder)!r}: {error.strerror}.") from None

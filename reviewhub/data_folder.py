"""The folder where an installation keeps its own files."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from reviewhub import environment
from reviewhub.errors import BadInput


def prepare(*, is_demo: bool) -> Path:
    chosen = environment.text("REVIEWHUB_DATA_DIR") or platformdirs.user_data_dir("reviewhub")
    root = Path(chosen).expanduser().absolute()
    folder = root / "demo" if is_demo else root
    try:
        for path in (root, folder, folder / "spool"):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(
            f"The data folder {folder} cannot be made: {error.strerror}. "
            "Set REVIEWHUB_DATA_DIR to a folder that you can write to."
        ) from error
    return folder


def secret_key(folder: Path) -> str:
    """The folder's own key, made on first use."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Linking is atomic, so processes that start together agree on one key.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()

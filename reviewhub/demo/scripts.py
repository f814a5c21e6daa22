"""The files that tell the sample project's story."""

from pathlib import Path
from typing import Any

import yaml

SAMPLE = Path(__file__).parent / "sample"

Script = dict[str, Any]


def read_script(name: str) -> Any:
    return yaml.safe_load((SAMPLE / name).read_text(encoding="utf-8"))

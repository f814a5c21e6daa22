"""Reads a file of cases. docs/model.md has the format."""

import tomllib
from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationError, model_validator

from reviewhub.analysis.data_formats import load_toml
from reviewhub.analysis.secrets import mask
from reviewhub.analysis.standards.mistakes import from_toml
from reviewhub.analysis.standards.schema import Name, Table, Text
from reviewhub.analysis.wording import as_code, shorten
from reviewhub.errors import BadInput
from reviewhub.git.text import decode_saved
from reviewhub.limits import Limits


class Case(Table):
    name: Name
    why: str = ""  # For whoever reads the file.
    title: str = ""
    commits: Text = ""
    path: Text = ""
    before: str = ""
    after: str = ""
    defect: Text = ""  # The faulty code. A case without it is clean.
    fix: str | None = None  # What to put in its place, to get a clean counterpart.

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.commits and (self.before or self.after or self.fix is not None):
            raise ValueError("`commits` cannot go with `before`, `after` or `fix`")
        if not self.commits and (not self.after or self.after == self.before):
            raise ValueError("give `commits`, or an `after` that differs from `before`")
        if not self.path and (self.after or self.defect):
            raise ValueError("give the file's `path`")
        if self.fix is not None and self.defect in ("", self.fix):
            raise ValueError("`fix` needs a `defect` that differs from it")
        return self


class _File(Table):
    cases: Annotated[list[Case], Field(min_length=1)]


def built_in() -> list[Case]:
    return _parse(files(__package__).joinpath("cases.toml").read_text(encoding="utf-8"))


def read(path: Path, limits: Limits) -> list[Case]:
    try:
        with path.open("rb") as file:
            saved = file.read(limits.patch_bytes + 1)
        if len(saved) > limits.patch_bytes:
            raise ValueError(f"It is over {limits.patch_bytes:,} bytes. Split it")
        return _parse(text := decode_saved(saved))
    except OSError as error:
        problem = f"{error.strerror}. Check the path"
    except UnicodeDecodeError:
        problem = "Save it as TOML in UTF-8"
    except RecursionError:
        problem = "It is nested too deeply"
    except tomllib.TOMLDecodeError as error:
        raise from_toml(str(path), text, error) from None
    except ValidationError as error:
        problem = _first_mistake(error)
    except ValueError as error:
        problem = str(error)
    raise BadInput(f"The cases in {str(path)!r} cannot be read. {shorten(' '.join(mask(problem).split()))}.")


def _parse(text: str) -> list[Case]:
    cases = _File.model_validate(load_toml(text)).cases
    name, uses = Counter(case.name for case in cases).most_common(1)[0]
    if uses > 1:
        raise ValueError(f"Two cases are called {as_code(name)}. Rename one")
    return cases


def _first_mistake(error: ValidationError) -> str:
    first = error.errors()[0]
    match first["loc"]:
        case ("cases", int(index), *keys):
            where = "".join(f", `{key}`" for key in keys)
            return f"Case {index + 1}{where}: {first['msg'].removeprefix('Value error, ')}"
    return "It must hold `[[cases]]` tables, and nothing else"

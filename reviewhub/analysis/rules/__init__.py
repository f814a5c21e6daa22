"""One rule a file. Each reports only what the change causes, and prefers silence to a guess."""

import pkgutil
from collections.abc import Iterator, Mapping
from importlib import import_module

from reviewhub.analysis.rule import Rule


def _discover() -> Iterator[Rule]:
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        yield from (value for value in vars(import_module(module.name)).values() if isinstance(value, Rule))


RULES: Mapping[str, Rule] = {rule.id: rule for rule in sorted(_discover(), key=lambda rule: rule.id)}

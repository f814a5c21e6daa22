"""Follows the references of one SARIF run: to rules, to messages and to files."""

import posixpath
from collections.abc import Sequence
from typing import TypeVar

from reviewhub.analysis.uploads import paths, sarif, texts

_MOST_BASES = 10  # They may form a loop.
_NO_RULE = sarif.Rule()
_Item = TypeVar("_Item")


class Lookup:
    def __init__(self, run: sarif.Run) -> None:
        self._run = run
        self._components = (run.tool.driver, *run.tool.extensions)
        self._by_guid = {each.guid: each for each in self._components if each.guid}
        # The driver's come last, and win.
        self._rules = {
            name: (rule, component)
            for component in reversed(self._components)
            for rule in component.rules
            for name in (rule.id, rule.guid)
            if name
        }
        self._overrides = {
            (index, self._find(override.descriptor)[0].id or override.descriptor.id): override.configuration
            for index, invocation in enumerate(run.invocations)
            for override in invocation.rule_configuration_overrides
        }
        self._paths: dict[sarif.ArtifactLocation, str] = {}

    def rule_of(self, result: sarif.Result) -> sarif.Rule:
        return self._find(result.rule, result.rule_id, result.rule_index)[0]

    def level_of(self, result: sarif.Result) -> sarif.Level:
        if result.kind != "fail":
            return "none"
        rule = self.rule_of(result)
        override = self._overrides.get((result.provenance.invocation_index, rule.id or result.rule_id))
        return result.level or (override and override.level) or rule.default_configuration.level or "warning"

    def text_of(self, message: sarif.Message, result: sarif.Result) -> str:
        template = message.text or message.markdown
        if not template:
            rule, component = self._find(result.rule, result.rule_id, result.rule_index)
            found = rule.message_strings.get(message.id) or component.global_message_strings.get(message.id)
            template = found.text if found else ""
        return texts.filled(template, message.arguments)

    def path_of(self, location: sarif.ArtifactLocation) -> str:
        """Empty if it names no file."""
        if location not in self._paths:
            self._paths[location] = self._resolve(location)
        return self._paths[location]

    def _find(
        self, reference: sarif.RuleReference, rule_id: str = "", index: int = -1
    ) -> tuple[sarif.Rule, sarif.Component]:
        holder = reference.tool_component
        component = (
            _at(self._run.tool.extensions, holder.index)
            or self._by_guid.get(holder.guid)
            or self._run.tool.driver
        )
        if rule := _at(component.rules, reference.index) or _at(component.rules, index):
            return rule, component
        rule_id = reference.id or rule_id
        # A result may add one part to its rule's id, as in `CA5350/md5`.
        names = (reference.guid, rule_id, rule_id.rpartition("/")[0])
        return next((self._rules[name] for name in names if name in self._rules), (_NO_RULE, component))

    def _resolve(self, location: sarif.ArtifactLocation) -> str:
        """A base that the run does not define is the repository."""
        if not location.uri and (artifact := _at(self._run.artifacts, location.index)):
            location = artifact.location
        path = paths.from_uri(location.uri)
        for _ in range(_MOST_BASES):
            base = self._run.original_uri_base_ids.get(location.uri_base_id)
            if not path or base is None:
                break
            path, location = paths.tidy(posixpath.join(paths.from_uri(base.uri), path)), base
        return path


def _at(items: Sequence[_Item], index: int) -> _Item | None:
    return items[index] if 0 <= index < len(items) else None

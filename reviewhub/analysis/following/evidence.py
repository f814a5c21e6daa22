"""Says whether a rule's silence about an earlier finding means that it is fixed."""

from collections.abc import Sequence

from reviewhub.analysis import paths
from reviewhub.analysis.paths import CODE, Language
from reviewhub.analysis.report import Finding, Place, Report, Trail
from reviewhub.analysis.rule import Needs
from reviewhub.analysis.standards import Standards

# Other rules cannot make out the code of a file that has one of these.
_BLINDING = frozenset({"code/syntax-error", "code/conflict-marker"})


class Evidence:
    """What one analysis looked for, and where."""

    def __init__(self, report: Report, standards: Standards) -> None:
        validation = report.validation
        self._searches = standards.searches
        self._rules = {rule.id: rule for rule in standards.rules if rule.id in validation.ran}
        self._skipped = {*validation.left_out, *validation.unread}
        self._garbled = {
            place.path for each in report.findings if each.rule in _BLINDING for place in each.places
        }
        self._hidden_languages = set(map(paths.language_of, {*validation.left_out, *self._garbled}))
        self._outranked = {
            (outranked, place.path, place.line)
            for finding in report.findings
            for rule in standards.rules
            if rule.id == finding.rule
            for outranked in rule.outranks
            for place in finding.places
        }

    def is_same_search(self, finding: Finding) -> bool:
        return self._searches.get(finding.rule) == finding.search

    def covers(self, finding: Finding, places: Sequence[Place]) -> bool:
        """It was looked for again at `places`, which are where its lines are now."""
        if finding.rule not in self._rules or not self.is_same_search(finding):
            return False
        if not finding.places:
            is_about_code = self._rules[finding.rule].needs not in (Needs.DESCRIPTION, Needs.COMMITS)
            return not is_about_code or self._hidden_languages.isdisjoint(CODE)
        return all(self._covers(finding.rule, place) for place in places)

    def _covers(self, rule_id: str, place: Place) -> bool:
        rule = self._rules[rule_id]
        if place.path in self._skipped or place.path not in rule.paths:
            return False
        if (rule_id, place.path, place.line) in self._outranked:
            return False
        if place.path in self._garbled and rule_id not in _BLINDING:
            return False
        # A line that still stands was mended from another file, or else that file could not be read.
        rests_on_others = rule.needs is Needs.REPOSITORY and place.trail is Trail.SAME
        return not (rests_on_others and Language.PYTHON in self._hidden_languages)

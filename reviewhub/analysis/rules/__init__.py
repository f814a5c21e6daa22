"""One rule a file. Each reports only what the change causes, and prefers silence to a guess."""

from collections.abc import Mapping

from reviewhub.analysis.rule import Rule
from reviewhub.analysis.rules.broken_import import broken_import
from reviewhub.analysis.rules.conflict_marker import conflict_marker
from reviewhub.analysis.rules.final_newline import final_newline
from reviewhub.analysis.rules.missing_tests import missing_tests
from reviewhub.analysis.rules.private_path_in_docs import private_path_in_docs
from reviewhub.analysis.rules.syntax_error import syntax_error
from reviewhub.analysis.rules.undefined_name import undefined_name

RULES: Mapping[str, Rule] = {
    rule.id: rule
    for rule in (
        conflict_marker,
        syntax_error,
        broken_import,
        undefined_name,
        missing_tests,
        private_path_in_docs,
        final_newline,
    )
}

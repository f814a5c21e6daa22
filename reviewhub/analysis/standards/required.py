"""A project's rule about what a title, a description or a commit message must hold."""

from collections.abc import Iterator

from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.rule import Problem
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.standards.schema import RuleSpec
from reviewhub.analysis.wording import as_code, count, listing


def check_description(spec: RuleSpec, scope: Scope) -> Iterator[Problem]:
    if (description := scope.change.description) is None:
        return
    demands = {
        f"The title, {as_code(description.title)},": (spec.title_needs, description.title),
        "The description": (spec.description_needs, description.body.replace("\r\n", "\n")),
    }
    lacking = [
        f"{subject} does not have the form that this project asks for."
        for subject, (wanted, text) in demands.items()
        if wanted and not compile_pattern(wanted).search(text)
    ]
    if lacking:  # Two problems without a place would count as one.
        yield Problem(title=spec.title, what=" ".join(lacking), why=spec.why, how=spec.how)


def check_commits(spec: RuleSpec, scope: Scope) -> Iterator[Problem]:
    pattern = compile_pattern(spec.commits_need)
    commits = scope.change.commits()
    if lacking := [each.id[:8] for each in commits if not pattern.search(f"{each.subject}\n\n{each.body}")]:
        messages = count(len(lacking), "commit message")
        what = f"Nothing matches {as_code(spec.commits_need)} in {messages}: {listing(lacking)}."
        yield Problem(title=spec.title, what=what, why=spec.why, how=spec.how)

"""Which standards apply: an admin's choice, else the base branch's file, else the default pack."""

from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import Q, QuerySet

from reviewhub.analysis.rule import Rule
from reviewhub.analysis.standards import DEFAULT_PACK, FILE_NAME, BadStandards, Choice, Standards, load_pack
from reviewhub.pulls.models import CommittedStandards, Repository, StandardsChoice, SwitchedOffRule


class Basis(StrEnum):
    CHOSEN = auto()
    COMMITTED = auto()
    DEFAULT = auto()


@dataclass(frozen=True)
class InForce:
    standards: Standards
    basis: Basis
    source: str  # In words that fit inside a sentence.
    problem: str = ""  # Sentences on a mistake, and on what applies meanwhile.


def in_force(repository: Repository, branch: str) -> InForce:
    """A branch that is gone, or not read yet, has those of the default branch."""
    off = switched_off(repository.pk)
    if choice := choice_of(repository):
        return _loaded(choice, off, Basis.CHOSEN, f"{choice}, which an admin chose")
    files = repository.committed_standards.filter(branch__in=[branch, repository.default_branch])
    if file := min(files, key=lambda file: file.branch != branch, default=None):
        return _committed(file, off)
    return _default(off)


def switched_off(repository_id: int) -> frozenset[str]:
    """The rules that an admin has switched off here."""
    return frozenset(SwitchedOffRule.objects.filter(repository=repository_id).values_list("rule", flat=True))


def rules_in_use(repository: Repository) -> dict[str, Rule]:
    """By id, on any branch that pull requests aim at. The default branch's wording prevails."""
    default = repository.default_branch
    branches = [*branches_that_differ(repository, default), default]
    return {rule.id: rule for branch in branches for rule in in_force(repository, branch).standards.rules}


def choice_of(repository: Repository) -> Choice | None:
    row = StandardsChoice.objects.filter(repository=repository).first()
    return Choice(row.name, row.text) if row else None


def branches_that_differ(repository: Repository, branch: str) -> list[str]:
    """Those in use whose standards are not the same as this branch's."""
    if choice_of(repository):
        return []
    text = repository.committed_standards.filter(branch=branch).values_list("text", flat=True).first()
    return list(_branches_in_use(repository).exclude(text=text or "").values_list("branch", flat=True))


def problems(repository: Repository) -> list[str]:
    """The mistakes that keep standards from applying, the default branch's first."""
    mistaken = _branches_in_use(repository).exclude(mistake="").values_list("branch", flat=True)
    found = (in_force(repository, branch).problem for branch in (repository.default_branch, *mistaken))
    return list(dict.fromkeys(filter(None, found)))


def _branches_in_use(repository: Repository) -> QuerySet[CommittedStandards]:
    bases = repository.pulls.open().values("base_branch")
    in_use = Q(branch=repository.default_branch) | Q(branch__in=bases)
    return repository.committed_standards.filter(in_use).order_by("branch")


def _committed(file: CommittedStandards, off: frozenset[str]) -> InForce:
    fallback = "their last valid version" if file.text else "the default pack"
    trouble = f"The standards on `{file.branch}` have a mistake, so {fallback} applies. {file.mistake}"
    problem = trouble if file.mistake else ""
    if not file.text:
        return _default(off, problem)
    source = f"{'the last valid ' * bool(file.mistake)}`{FILE_NAME}` on `{file.branch}`"
    return _loaded(Choice(FILE_NAME, file.text), off, Basis.COMMITTED, source, problem)


def _loaded(choice: Choice, off: frozenset[str], basis: Basis, source: str, problem: str = "") -> InForce:
    try:
        return InForce(choice.load(off), basis, source, problem)
    except BadStandards as error:  # It was valid for the version of ReviewHub that stored it.
        trouble = f"The stored standards can no longer be read, so the default pack applies. {error}"
        return _default(off, trouble)


def _default(off: frozenset[str], problem: str = "") -> InForce:
    return InForce(load_pack(DEFAULT_PACK, off), Basis.DEFAULT, f"the pack `{DEFAULT_PACK}`", problem)

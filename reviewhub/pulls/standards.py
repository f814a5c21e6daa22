"""Which standards apply: an admin's choice, else the base branch's file, else the default pack."""

from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import Q, QuerySet

from reviewhub.analysis.standards import DEFAULT_PACK, FILE_NAME, BadStandards, Choice, Standards, load_pack
from reviewhub.pulls.models import CommittedStandards, Repository, StandardsChoice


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
    if choice := choice_of(repository):
        return _loaded(choice, Basis.CHOSEN, f"{choice}, which an admin chose")
    files = repository.committed_standards.filter(branch__in=[branch, repository.default_branch])
    if file := min(files, key=lambda file: file.branch != branch, default=None):
        return _committed(file)
    return _default()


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


def _committed(file: CommittedStandards) -> InForce:
    fallback = "their last valid version" if file.text else "the default pack"
    trouble = f"The standards on `{file.branch}` have a mistake, so {fallback} applies. {file.mistake}"
    problem = trouble if file.mistake else ""
    if not file.text:
        return _default(problem)
    source = f"{'the last valid ' * bool(file.mistake)}`{FILE_NAME}` on `{file.branch}`"
    return _loaded(Choice(FILE_NAME, file.text), Basis.COMMITTED, source, problem)


def _loaded(choice: Choice, basis: Basis, source: str, problem: str = "") -> InForce:
    try:
        return InForce(choice.load(), basis, source, problem)
    except BadStandards as error:  # It was valid for the version of ReviewHub that stored it.
        return _default(f"The stored standards can no longer be read, so the default pack applies. {error}")


def _default(problem: str = "") -> InForce:
    return InForce(load_pack(DEFAULT_PACK), Basis.DEFAULT, f"the pack `{DEFAULT_PACK}`", problem)

"""Which of a pull request's files a person has viewed."""

from django.db.models import Q, QuerySet

from reviewers.models import Person
from reviewhub.analysis.paths import Language, is_test, is_vendored_or_generated, language_of
from reviewhub.pulls.models import ChangedFile, PullRequest

_CODE = (Language.PYTHON, Language.SHELL, Language.OTHER_CODE)


def viewed_paths(pull: PullRequest, person: Person) -> set[str]:
    return set(_files(pull).filter(_is_viewed(pull, person)).values_list("path", flat=True))


def unviewed_code_and_tests(pull: PullRequest, person: Person) -> list[str]:
    paths = _files(pull).exclude(_is_viewed(pull, person)).values_list("path", flat=True)
    return [p for p in paths if (language_of(p) in _CODE or is_test(p)) and not is_vendored_or_generated(p)]


def _files(pull: PullRequest) -> QuerySet[ChangedFile]:
    return ChangedFile.objects.filter(revision=pull.revision_id)


def _is_viewed(pull: PullRequest, person: Person) -> Q:
    return Q(fingerprint__in=pull.viewed_files.filter(person=person).values("fingerprint"))

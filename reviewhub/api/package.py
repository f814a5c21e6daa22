"""The review package of a pull request's head."""

from django.http import HttpResponse
from ninja import Path, Router, Schema

from reviewhub.addresses import public_url
from reviewhub.analysis.wording import in_words
from reviewhub.api.auth import ViewerRequest
from reviewhub.api.lookups import PULL, Json, PullPath
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.pulls import package_downloads, packages
from reviewhub.pulls.models import Analysis, PullRequest
from reviewhub.reports.package.files import as_files
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import TITLES
from reviewhub.workflow.refusals import Missing

router = Router(tags=["review package"])


class PackageOut(Schema):
    head: str
    files: dict[str, str]


class FilePath(PullPath):
    file: str


@router.get(PULL + "/package", response={200: PackageOut} | READ_REFUSALS)
def get_package(request: ViewerRequest, at: Path[PullPath]) -> Json:
    """The text of all five files, by name."""
    materials = _materials(request, at)
    files = {name: content.decode() for name, content in as_files(materials).items()}
    return {"head": materials.report.head, "files": files}


@router.get(PULL + "/package.zip", response={200: bytes} | READ_REFUSALS)
def get_package_as_zip(request: ViewerRequest, at: Path[PullPath]) -> HttpResponse:
    return package_downloads.archive(_materials(request, at), at.number)


@router.get(PULL + "/package/{file}", response={200: str} | READ_REFUSALS)
def get_package_file(request: ViewerRequest, at: Path[FilePath]) -> HttpResponse:
    """The file itself, not JSON."""
    if at.file not in TITLES:
        raise Missing(f"A package holds only {in_words(list(TITLES))}.")
    return package_downloads.one_file(_materials(request, at), at.file)


def _materials(request: ViewerRequest, at: PullPath) -> Materials:
    pull = PullRequest.objects.select_related("repository", "revision", "author").get(
        pk=at.pull_id(request.auth)
    )
    if materials := packages.materials_of(pull, public_url(request, "/")):
        return materials
    reason = "its analysis failed" if pull.analysis == Analysis.FAILED else "its head has not been analysed"
    raise Missing(f"{pull} has no package, because {reason}.")

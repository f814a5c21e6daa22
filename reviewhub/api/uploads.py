"""Takes a tool's results as SARIF. The reply is written for the log of a CI job."""

import gzip
import io
import zlib
from http import HTTPStatus
from typing import Literal

from django.conf import settings
from django.http import HttpRequest
from ninja import Field, Path, Query, Router, Schema, Status
from ninja.errors import HttpError

from reviewhub.accounts.models import ApiToken
from reviewhub.analysis.report import Severity
from reviewhub.analysis.uploads.outcome import Outcome
from reviewhub.analysis.uploads.reading import read_sarif
from reviewhub.analysis.uploads.texts import LONGEST_NAME, as_name
from reviewhub.analysis.uploads.values import Options, name_of
from reviewhub.api.auth import TokenRequest, UploadBearer
from reviewhub.api.lookups import PULL, Json, PullPath
from reviewhub.api.schemas import Refusal
from reviewhub.errors import BadInput
from reviewhub.pulls.models import Repository, Upload
from reviewhub.reports import prose
from reviewhub.workflow.actions import uploads

router = Router(tags=["tools"], auth=UploadBearer())

_GZIP = b"\x1f\x8b"
_BODY = {"requestBody": {"required": True, "content": {"application/sarif+json": {"schema": {}}}}}
_REFUSALS = {frozenset({401, 403, 404, 409, 413, 422}): Refusal}


class UploadIn(Schema):
    head: str = Field(
        pattern=r"^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$", description="The commit that was checked."
    )
    category: str = Field("", max_length=LONGEST_NAME, description="Keeps two jobs of one tool apart.")
    severity: Severity | None = Field(None, description="Of an `error`, and the most that a result weighs.")
    root: str = Field("", pattern=r"^([/\\]|[A-Za-z]:|$)", description="The checkout's absolute path.")
    folder: str = Field("", description="The folder of the repository that relative paths start from.")


class ToolOut(Schema):
    name: str
    note: str
    is_complete: bool
    in_diff: int = Field(description="Results on lines that the change adds or edits.")
    left_out: int
    findings: list[str]

    @staticmethod
    def resolve_findings(outcome: Outcome) -> list[str]:
        return [f"{prose.locations(each)[0]}: {prose.headline(each)}" for each in outcome.findings]


class UploadOut(Schema):
    status: Literal["placed", "waiting"]
    detail: str
    tools: list[ToolOut] = []


class RemovalOut(Schema):
    removed: bool
    detail: str


@router.post(PULL + "/sarif", response={frozenset({200, 202}): UploadOut} | _REFUSALS, openapi_extra=_BODY)
def upload_sarif(request: TokenRequest, at: Path[PullPath], given: Query[UploadIn]) -> Status[Json]:
    """The body is a SARIF 2.1.0 file, plain or gzipped. It replaces that tool's last upload for the head."""
    repository, head = _repository(at, request.auth), given.head.lower()
    uploads.check(repository, at.number, head, token=request.auth)
    runs = read_sarif(_body(request), Options(given.category, given.severity, given.root, given.folder))
    outcomes = uploads.upload(repository, at.number, head, runs, token=request.auth)
    if outcomes is None:
        detail = (
            f"ReviewHub has yet to analyse {head[:8]} as the head of #{at.number}. The results wait "
            f"for up to {Upload.LIFETIME.total_seconds() / 3600:.0f} hours. A merge commit is never the head."
        )
        return Status(HTTPStatus.ACCEPTED, {"status": "waiting", "detail": detail})
    notes = " ".join(outcome.note for outcome in outcomes)
    detail = notes or "Nothing changed: the file holds no run, or only ReviewHub's own."
    return Status(HTTPStatus.OK, {"status": "placed", "detail": detail, "tools": outcomes})


@router.delete(PULL + "/sarif", response={200: RemovalOut} | _REFUSALS)
def remove_sarif(request: TokenRequest, at: Path[PullPath], tool: str, category: str = "") -> Json:
    """A tool's findings and its note. To say that it found nothing, upload its empty run instead."""
    name = name_of(as_name(tool), as_name(category))
    removed = uploads.remove(_repository(at, request.auth), at.number, name, token=request.auth)
    detail = f"Removed the results of {name}." if removed else f"#{at.number} has no results of {name}."
    return {"removed": removed, "detail": detail}


def _repository(at: PullPath, token: ApiToken) -> Repository:
    if token.uploads_to_id is None:
        return at.repository(token.person)
    if repository := Repository.objects.filter(pk=token.uploads_to_id).named(f"{at.owner}/{at.name}"):
        return repository
    raise HttpError(HTTPStatus.FORBIDDEN, "This token uploads to another repository.")


def _body(request: HttpRequest) -> bytes:
    limit = settings.LIMITS.sarif_bytes
    body = request.read(limit + 1)  # not `request.body`, whose limit is the one for forms
    if body.startswith(_GZIP) and len(body) <= limit:
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise BadInput("The gzip data is damaged. Send the file with `--data-binary @FILE`.") from None
    if len(body) > limit:
        advice = "Run the tool on the changed files only."
        detail = f"A SARIF file may have {limit:,} bytes at most, once inflated. {advice}"
        raise HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail)
    if not body.strip():
        raise BadInput("The body is empty. Check that the tool ran, and wrote the file that was sent.")
    return body

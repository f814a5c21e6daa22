"""Reading issues."""

from typing import Annotated

from ninja import Path, Router
from pydantic import Field

from reviewhub.api.auth import ViewerRequest
from reviewhub.api.issue_schemas import IssueDetail, IssueList, IssueOut
from reviewhub.api.lookups import ISSUE, ISSUES, IssuePath, Json, RepositoryPath, issue_detail
from reviewhub.api.pulls import REFUSALS
from reviewhub.pulls import issue_queue
from reviewhub.pulls.issue_search import IssueSearch
from reviewhub.pulls.models import Issue

router = Router(tags=["issues"])


@router.get(ISSUES, response={200: IssueList} | REFUSALS)
def list_issues(
    request: ViewerRequest,
    at: Path[RepositoryPath],
    q: str = "",
    limit: Annotated[int, Field(ge=0, le=1000)] = 50,
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
) -> Json:
    """Open issues unless `q` says otherwise, longest wait first."""
    issues = Issue.objects.filter(repository=at.repository(request.auth))
    found = issue_queue.sorted_by(IssueSearch(q, request.auth).apply(issues), issue_queue.Sort.WAIT)
    page = issue_queue.with_advice(found).defer("body")[offset : offset + limit]
    return {"count": found.count(), "items": [IssueOut.fields_of(issue) for issue in page]}


@router.get(ISSUE, response={200: IssueDetail} | REFUSALS)
def get_issue(request: ViewerRequest, at: Path[IssuePath]) -> Json:
    return issue_detail(at.issue_id(request.auth), request.auth)

"""Reading issues."""

from ninja import Path, Router

from reviewhub.api.auth import ViewerRequest
from reviewhub.api.inputs import Limit, Offset
from reviewhub.api.issue_schemas import IssueDetail, IssueList, IssueOut
from reviewhub.api.lookups import ISSUE, ISSUES, IssuePath, Json, RepositoryPath, issue_detail
from reviewhub.api.schemas import READ_REFUSALS
from reviewhub.pulls import issue_queue
from reviewhub.pulls.issue_search import IssueSearch
from reviewhub.pulls.models import Issue

router = Router(tags=["issues"])


@router.get(ISSUES, response={200: IssueList} | READ_REFUSALS)
def list_issues(
    request: ViewerRequest,
    at: Path[RepositoryPath],
    q: str = "",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """Open issues unless `q` says otherwise, longest wait first."""
    issues = Issue.objects.filter(repository=at.repository(request.auth))
    found = issue_queue.sorted_by(IssueSearch(q, request.auth).apply(issues), issue_queue.Sort.WAIT)
    page = issue_queue.with_advice(found).defer("body")[offset : offset + limit]
    return {"count": found.count(), "items": [IssueOut.fields_of(issue) for issue in page]}


@router.get(ISSUE, response={200: IssueDetail} | READ_REFUSALS)
def get_issue(request: ViewerRequest, at: Path[IssuePath]) -> Json:
    return issue_detail(at.issue_id(request.auth), request.auth)

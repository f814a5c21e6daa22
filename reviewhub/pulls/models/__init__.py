from reviewhub.pulls.models.activity import Assignment, Event, Origin, Review
from reviewhub.pulls.models.findings import Dismissal, Finding
from reviewhub.pulls.models.pull_requests import Analysis, Label, Pool, PullRequest, Stage, Turn
from reviewhub.pulls.models.repositories import Repository, SyncState
from reviewhub.pulls.models.revisions import ChangedFile, Revision
from reviewhub.pulls.models.routing import BaseBranch, Commit, PullArea, Suggestion
from reviewhub.pulls.models.standards import CommittedStandards, StandardsChoice

__all__ = [
    "Analysis",
    "Assignment",
    "BaseBranch",
    "ChangedFile",
    "Commit",
    "CommittedStandards",
    "Dismissal",
    "Event",
    "Finding",
    "Label",
    "Origin",
    "Pool",
    "PullArea",
    "PullRequest",
    "Repository",
    "Review",
    "Revision",
    "Stage",
    "StandardsChoice",
    "Suggestion",
    "SyncState",
    "Turn",
]

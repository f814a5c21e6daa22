from reviewhub.pulls.models.activity import Assignment, Event, Origin, Review
from reviewhub.pulls.models.areas import AreaCorrection, PullArea
from reviewhub.pulls.models.checks import CheckRun, HeadChecks, RunState
from reviewhub.pulls.models.checkups import Checkup
from reviewhub.pulls.models.deliveries import Delivery, Upkeep, Write, WritePace
from reviewhub.pulls.models.findings import (
    Dismissal,
    Finding,
    FindingAnswer,
    FormerFinding,
    OutsideRun,
    StoredFinding,
)
from reviewhub.pulls.models.flow import Side, Stay, Stopwatch
from reviewhub.pulls.models.footprints import StoredFootprint
from reviewhub.pulls.models.hints import Hint
from reviewhub.pulls.models.issue_advice import IssueArea, LabelSuggestion, LikelyOriginal, PersonSuggestion
from reviewhub.pulls.models.issue_distinctions import IssueDistinction
from reviewhub.pulls.models.issue_index import IssueTerm, StoredGist
from reviewhub.pulls.models.issue_links import IssueLink, LinkSearch, RoadmapCorrection
from reviewhub.pulls.models.issue_sync import IssueSync
from reviewhub.pulls.models.issues import Issue
from reviewhub.pulls.models.likenesses import StoredLikeness
from reviewhub.pulls.models.model_reviews import ModelReply, ModelReview, ModelSetup, ModelUsage
from reviewhub.pulls.models.outcomes import Fate, FindingOutcome
from reviewhub.pulls.models.outlines import StoredOutline
from reviewhub.pulls.models.personal import Snooze, ViewedFile
from reviewhub.pulls.models.pull_requests import Analysis, Ci, Label, PullRequest, Stage, Staleness, Urgency
from reviewhub.pulls.models.readers import ReadAccess
from reviewhub.pulls.models.relations import Distinction, IndexEntry, Relation
from reviewhub.pulls.models.repositories import Repository, SyncState
from reviewhub.pulls.models.revisions import ChangedFile, ComparedFile, Comparison, Revision, StoredDiff
from reviewhub.pulls.models.roster_files import RosterFile
from reviewhub.pulls.models.routing import BaseBranch, Commit, Suggestion, TrackRecord
from reviewhub.pulls.models.slack import SlackChannel, SlackMessage, SlackWebhook, SpentApproval
from reviewhub.pulls.models.standards import CommittedStandards, StandardsChoice, SwitchedOffRule
from reviewhub.pulls.models.threads import InlineComment, ReviewThread
from reviewhub.pulls.models.topics import Topic
from reviewhub.pulls.models.triage import Escalation, Expedite
from reviewhub.pulls.models.turns import Notice, Pool, Stance, Task, Turn
from reviewhub.pulls.models.uploads import FileList, Upload

__all__ = [
    "Analysis",
    "AreaCorrection",
    "Assignment",
    "BaseBranch",
    "ChangedFile",
    "CheckRun",
    "Checkup",
    "Ci",
    "Commit",
    "CommittedStandards",
    "ComparedFile",
    "Comparison",
    "Delivery",
    "Dismissal",
    "Distinction",
    "Escalation",
    "Event",
    "Expedite",
    "Fate",
    "FileList",
    "Finding",
    "FindingAnswer",
    "FindingOutcome",
    "FormerFinding",
    "HeadChecks",
    "Hint",
    "IndexEntry",
    "InlineComment",
    "Issue",
    "IssueArea",
    "IssueDistinction",
    "IssueLink",
    "IssueSync",
    "IssueTerm",
    "Label",
    "LabelSuggestion",
    "LikelyOriginal",
    "LinkSearch",
    "ModelReply",
    "ModelReview",
    "ModelSetup",
    "ModelUsage",
    "Notice",
    "Origin",
    "OutsideRun",
    "PersonSuggestion",
    "Pool",
    "PullArea",
    "PullRequest",
    "ReadAccess",
    "Relation",
    "Repository",
    "Review",
    "ReviewThread",
    "Revision",
    "RoadmapCorrection",
    "RosterFile",
    "RunState",
    "Side",
    "SlackChannel",
    "SlackMessage",
    "SlackWebhook",
    "Snooze",
    "SpentApproval",
    "Stage",
    "Staleness",
    "Stance",
    "StandardsChoice",
    "Stay",
    "Stopwatch",
    "StoredDiff",
    "StoredFinding",
    "StoredFootprint",
    "StoredGist",
    "StoredLikeness",
    "StoredOutline",
    "Suggestion",
    "SwitchedOffRule",
    "SyncState",
    "Task",
    "Topic",
    "TrackRecord",
    "Turn",
    "Upkeep",
    "Upload",
    "Urgency",
    "ViewedFile",
    "Write",
    "WritePace",
]

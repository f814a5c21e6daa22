"""The background work that can be asked for. `reviewhub.pipeline` holds the handlers."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from reviewers.models import Person
from reviewhub.jobs.kinds import JobKind
from reviewhub.jobs.models import Job, Lane
from reviewhub.pulls.models import PullRequest, Repository, SyncState, Topic

REFRESH_PULLS = JobKind("refresh-pulls", Lane.QUICK, priority=0)
REFRESH_ISSUES = JobKind("refresh-issues", Lane.QUICK, priority=0)
REFRESH_CHECKS = JobKind("refresh-checks", Lane.QUICK, priority=0)
REFRESH_BRANCH_CHECKS = JobKind("refresh-branch-checks", Lane.QUICK, priority=0)
REFRESH_REPOSITORY = JobKind("refresh-repository", Lane.QUICK, priority=0)
DELIVER = JobKind("deliver", Lane.QUICK, priority=1)
DELIVER_FOR_ISSUE = JobKind("deliver-for-issue", Lane.QUICK, priority=1)
RESTAGE = JobKind("restage", Lane.QUICK, priority=2)
KEEP_IN_STEP = JobKind("keep-in-step", Lane.QUICK, priority=3)
PLACE_UPLOADS = JobKind("place-uploads", Lane.BULK, priority=1)
SYNC_ISSUES = JobKind("sync-issues", Lane.BULK, priority=4)
READ_ISSUES = JobKind("read-issues", Lane.BULK, priority=4)
SYNC = JobKind("sync", Lane.BULK, priority=0)
CHECK_READER = JobKind("check-reader", Lane.BULK, priority=0)
READ_HISTORY = JobKind("read-history", Lane.BULK, priority=1)
ADOPT_STANDARDS = JobKind("adopt-standards", Lane.BULK, priority=1)
READ_ROSTER_FILES = JobKind("read-roster-files", Lane.BULK, priority=1)
AUTO_ASSIGN = JobKind("auto-assign", Lane.BULK, priority=2)
START_UPKEEP = JobKind("start-upkeep", Lane.BULK, priority=2)
ROUTE = JobKind("route", Lane.BULK, priority=2)
FOLLOW_LOAD = JobKind("follow-load", Lane.BULK, priority=2)
FIND_CONFLICTS = JobKind("find-conflicts", Lane.BULK, priority=4)
ANALYZE = JobKind("analyze", Lane.BULK, priority=3, max_attempts=3)
RESTAGE_BY_THE_CLOCK = JobKind("restage-by-the-clock", Lane.BULK, priority=3)
FIND_DUPLICATES = JobKind("find-duplicates", Lane.BULK, priority=4)
FOLLOW_BASES = JobKind("follow-bases", Lane.BULK, priority=4)
FIND_COLLISIONS = JobKind("find-collisions", Lane.BULK, priority=4)
ADVISE_ON_ISSUES = JobKind("advise-on-issues", Lane.BULK, priority=4)
READ_CLOSED = JobKind("read-closed", Lane.BULK, priority=4)
REPLAY = JobKind("replay", Lane.BULK, priority=5)
RECOUNT = JobKind("recount", Lane.BULK, priority=5)
CHECK_GITHUB = JobKind("check-github", Lane.BULK, priority=0, max_attempts=1)
DELETE_REPOSITORY = JobKind("delete-repository", Lane.BULK, priority=5)
PRUNE = JobKind("prune", Lane.BULK, priority=6)
CHECK_MODEL = JobKind("check-model", Lane.MODEL, priority=0, max_attempts=1)
ASK_MODEL = JobKind("ask-model", Lane.MODEL, priority=1, max_attempts=2)
POST_TO_SLACK = JobKind("post-to-slack", Lane.SLACK, priority=0)

ABOUT_A_PULL = frozenset(
    kind.name
    for kind in (ANALYZE, ASK_MODEL, DELIVER, FIND_COLLISIONS, FIND_DUPLICATES, KEEP_IN_STEP, PLACE_UPLOADS)
)

# GitHub asks for one request at a time from a credential, and a rate limit holds for all of them.
GITHUB_GROUP = "github"
REFRESH_GROUP = "github-refresh"  # Apart, so that a webhook never waits for a pass.
WRITES_GROUP = "github-writes"
UPKEEP_GROUP = "github-upkeep"  # It pauses apart from people's writes.


def request_sync(repository: Repository) -> None:
    group = GITHUB_GROUP if repository.is_on_github else ""
    SYNC.enqueue(repository.pk, scope=repository.job_scope, group=group)


def request_history(repository: Repository) -> None:
    READ_HISTORY.enqueue(repository.pk, scope=repository.job_scope)


def request_adoption_of_standards(repository: Repository) -> None:
    ADOPT_STANDARDS.enqueue(repository.pk, scope=repository.job_scope)


def request_roster_files(repository: Repository) -> None:
    if repository.roster_files.exists():
        READ_ROSTER_FILES.enqueue(repository.pk, scope=repository.job_scope)


def request_auto_assignment(repository: Repository) -> None:
    if repository.auto_assigns_since:
        AUTO_ASSIGN.enqueue(repository.pk, scope=repository.job_scope)


def request_closed_paths(repository: Repository) -> None:
    READ_CLOSED.enqueue(repository.pk, scope=repository.job_scope)


def request_analysis(pull: PullRequest) -> None:
    ANALYZE.enqueue(pull.pk, scope=pull.repository.job_scope, order=-pull.updated_at.timestamp())


def request_comparison(pull: PullRequest) -> None:
    """The analysis that sets a push against reviewed code. A stage waits for it, so it goes first."""
    request_analysis(pull)
    Job.objects.filter(kind=ANALYZE.name, subject=pull.pk).update(priority=SYNC.priority - 1)


def request_routing(pull: PullRequest) -> None:
    PullRequest.objects.filter(pk=pull.pk).update(routed_epoch=0)
    # The delay gathers a burst of requests into one reading of the history.
    ROUTE.enqueue(pull.repository_id, scope=pull.repository.job_scope, delay=1)


def request_rerouting(repository: Repository, pulls: QuerySet[PullRequest]) -> None:
    """Their suggestions go stale, and meanwhile they still count as routed."""
    pulls.filter(routed_epoch__gte=repository.routing_epoch).update(routed_epoch=repository.routing_epoch - 1)
    ROUTE.enqueue(repository.pk, scope=repository.job_scope, delay=1)


def request_routing_for_load(person: Person, repository: Repository) -> None:
    """After a change, in that repository, to the reviews that they hold."""
    FOLLOW_LOAD.enqueue(person.pk, scope=repository.job_scope)


def request_routing_of_all(repository: Repository) -> None:
    Repository.objects.filter(pk=repository.pk).update(routing_epoch=F("routing_epoch") + 1)
    ROUTE.enqueue(repository.pk, scope=repository.job_scope)
    if repository.issues.open().exists():
        request_advice_on_issues(repository)


def request_replay(repository: Repository) -> None:
    REPLAY.enqueue(repository.pk, scope=repository.job_scope)


def request_restaging(repository: Repository, *, is_awaited: bool = True) -> None:
    """One at a time, or a job that began earlier could store what an older roster gives."""
    Repository.objects.filter(pk=repository.pk).update(staging_epoch=F("staging_epoch") + 1)
    kind, scope = RESTAGE if is_awaited else RESTAGE_BY_THE_CLOCK, repository.job_scope
    kind.enqueue(repository.pk, scope=scope, group=f"staging:{scope}")


def request_recount(repository: Repository) -> None:
    RECOUNT.enqueue(repository.pk, scope=repository.job_scope)


def request_conflicts(repository: Repository) -> None:
    FIND_CONFLICTS.enqueue(repository.pk, scope=repository.job_scope)


def request_duplicates(pull: PullRequest) -> None:
    """One at a time in a repository, or two jobs could each store what the other has outdated."""
    scope = pull.repository.job_scope
    FIND_DUPLICATES.enqueue(pull.pk, scope=scope, group=f"duplicates:{scope}")


def request_collisions(pull: PullRequest, *, is_urgent: bool = True) -> None:
    """A push goes before the many that a move of the base can outdate."""
    scope = pull.repository.job_scope
    FIND_COLLISIONS.enqueue(pull.pk, scope=scope, group=f"collisions:{scope}", order=0 if is_urgent else 1)


def request_following_of_bases(repository: Repository) -> None:
    scope = repository.job_scope
    FOLLOW_BASES.enqueue(repository.pk, scope=scope, group=f"collisions:{scope}", order=-1)


def request_advice_on_issues(repository: Repository) -> None:
    ADVISE_ON_ISSUES.enqueue(repository.pk, scope=repository.job_scope, delay=1)


def request_placing_of_uploads(pull: PullRequest) -> None:
    """CI can be quicker than our own reading of the diff."""
    if pull.uploads.exists():
        PLACE_UPLOADS.enqueue(pull.pk, scope=pull.repository.job_scope)


def request_sync_of_issues(repository: Repository) -> None:
    if repository.is_on_github:
        SYNC_ISSUES.enqueue(repository.pk, scope=repository.job_scope, group=GITHUB_GROUP, order=-1)


def request_issues(repository: Repository) -> None:
    """Those that its open pull requests link or mention."""
    group = GITHUB_GROUP if repository.is_on_github else ""
    READ_ISSUES.enqueue(repository.pk, scope=repository.job_scope, group=group)


def request_model_review(pull: PullRequest, *, is_awaited: bool) -> None:
    """It has no scope: no sync waits for a model."""
    ASK_MODEL.enqueue(pull.pk, order=0 if is_awaited else 1)


def request_delivery(topic: Topic) -> None:
    """One job sends all of its writes, in order. It has no scope: no sync waits for writes."""
    kind = DELIVER if isinstance(topic, PullRequest) else DELIVER_FOR_ISSUE
    kind.enqueue(topic.pk, group=WRITES_GROUP)


def request_slack(webhook_id: int) -> None:
    POST_TO_SLACK.enqueue(webhook_id)


def request_upkeep(pull: PullRequest) -> None:
    """Of the label and the status report that follow its stage and findings."""
    repository = pull.repository
    if repository.writes and (repository.ready_label or repository.status_report):
        KEEP_IN_STEP.enqueue(pull.pk, group=UPKEEP_GROUP)


def request_upkeep_of_all(repository: Repository) -> None:
    """After a change to what may be written."""
    START_UPKEEP.enqueue(repository.pk)


def request_following_of_the_clock() -> None:
    """Silence, absences and load change conclusions without any new fact."""
    for repository in Repository.objects.all():
        request_restaging(repository, is_awaited=False)
        request_routing_of_all(repository)


def request_checkups() -> None:
    for repository in Repository.objects.filter(source=Repository.Source.GITHUB):
        CHECK_GITHUB.enqueue(repository.pk)


def request_pruning() -> None:
    for repository in Repository.objects.all():
        PRUNE.enqueue(repository.pk)


def resume_reading_github() -> None:
    """Ends the pause for a rate limit. The next sweep wakes a worker."""
    paused = Job.objects.filter(group__in=[GITHUB_GROUP, REFRESH_GROUP], pauses_group=True)
    paused.update(run_after=timezone.now())
    SyncState.objects.exclude(paused_until=None).update(paused_until=None, pauses_in_a_row=0)


def cancel_all(repository: Repository) -> None:
    """A job that is running goes on to its end, and is not tried again."""
    unscoped = [kind.name for kind in (CHECK_GITHUB, CHECK_MODEL, PRUNE, START_UPKEEP)]
    Job.objects.filter(
        Q(scope=repository.job_scope)
        | Q(kind__in=unscoped, subject=repository.pk)
        | Q(kind__in=ABOUT_A_PULL, subject__in=repository.pulls.values("pk"))
        | Q(kind=DELIVER_FOR_ISSUE.name, subject__in=repository.issues.values("pk"))
    ).delete()

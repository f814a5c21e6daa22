"""A pull request, and what people can do to it. A person is an `Account` or a login."""

from dataclasses import dataclass, field
from datetime import datetime

from tests.support.github.accounts import Account


@dataclass
class Review:
    id: int
    author: Account
    state: str
    body: str
    commit: str
    at: datetime


@dataclass
class Comment:
    id: int
    author: Account
    body: str
    at: datetime
    review: Review | None = None


@dataclass
class Thread:
    id: int
    path: str
    comments: list[Comment] = field(default_factory=list)
    is_resolved: bool = False
    line: int | None = 1
    start_line: int | None = None
    side: str = "RIGHT"


@dataclass
class TimelineItem:
    id: int
    kind: str
    actor: Account
    at: datetime
    details: dict


class Pull:
    def __init__(self, repository, number, title, body, author, base, is_draft):
        self.repository, self._site = repository, repository.site
        self.id, self.number, self.title, self.body = self._site.next_id(), number, title, body
        self.author, self.base, self.is_draft = author, base, is_draft
        self.state, self.head, self.merge_commit = "OPEN", None, None
        self.created_at = self.updated_at = self._site.now()
        self.closed_at = None
        self.changes = []  # The files of each commit.
        self.labels, self.assignees, self.reviews, self.comments = [], [], [], []
        self.threads, self.timeline = [], []
        self.requests = {}  # Whether each reviewer was asked as a code owner.
        self.review_decision, self.merges_itself = None, False
        self.mergeable = "MERGEABLE"  # Assign to it. As on GitHub, that does not count as an update.

    @property
    def checks(self):
        """Those of its head. Assigning a state, such as "SUCCESS", makes them one commit status."""
        return self.repository.checks_of(self.head)

    @checks.setter
    def checks(self, state):
        self.checks.status("CI", state)

    @property
    def ref(self):
        return f"refs/pull/{self.number}/head"

    @property
    def files(self):
        return {path: content for files in self.changes for path, content in files.items()}

    def position(self, order):
        """Its place in a list sorted by "created" or "updated"."""
        return [getattr(self, f"{order}_at").timestamp(), self.number]

    def push(self, files, *, by=None):
        self.changes.append(files)
        return self._move_head(self.head, files, by)

    def force_push(self, files):
        """Replace its commits with one on the tip of its base branch."""
        self.changes = [files]
        self._move_head(self.repository.branches[self.base], files)
        self._record("HeadRefForcePushedEvent", self.author, afterCommit={"oid": self.head})
        return self.head

    def rebase(self):
        return self.force_push(self.files)

    def review(self, by, state="APPROVED", body="", *, on=None, saying="Why this?"):
        """`on` is a path, where the review opens a thread."""
        review = Review(
            self._site.next_id(), self._site.account(by), state, body, self.head, self._site.now()
        )
        self.reviews.append(review)
        if on:
            self.open_thread(review, on, saying)
        if state != "PENDING":
            self.requests.pop(review.author, None)
            self._touch()
        return review

    def open_thread(self, review, path, body, **position):
        comment = self._comment(review.author, body, review)
        self.threads.append(Thread(self._site.next_id(), path, [comment], **position))

    def dismiss(self, review, *, by="maintainer", message="No longer holds.", is_by_push=False):
        self._record(
            "ReviewDismissedEvent",
            self.author if is_by_push else by,
            review=review,
            previousReviewState=review.state,
            dismissalMessage=None if is_by_push else message,
            pullRequestCommit={"id": f"PRC_{self.head}"} if is_by_push else None,
        )
        review.state = "DISMISSED"

    def reply(self, by, body="Done."):
        """In the latest thread. GitHub wraps each reply in a review of its own."""
        self.threads[-1].comments.append(self._comment(by, body, self.review(by, "COMMENTED")))

    def comment(self, by, body="Thanks."):
        self.comments.append(self._comment(by, body))
        self._touch()

    def label(self, name, *, by="maintainer"):
        self.labels.append(name)
        self._record("LabeledEvent", by, label={"name": name})

    def unlabel(self, name, *, by="maintainer"):
        self.labels.remove(name)
        self._record("UnlabeledEvent", by, label={"name": name})

    def request(self, reviewer, *, by="maintainer", as_code_owner=False):
        reviewer = self._site.account(reviewer)
        self.requests[reviewer] = as_code_owner
        self._record("ReviewRequestedEvent", by, requestedReviewer=reviewer)

    def withdraw_request(self, reviewer, *, by="maintainer"):
        reviewer = self._site.account(reviewer)
        del self.requests[reviewer]
        self._record("ReviewRequestRemovedEvent", by, requestedReviewer=reviewer)

    def assign(self, person, *, by="maintainer"):
        self.assignees.append(self._site.account(person))
        self._record("AssignedEvent", by, assignee=self.assignees[-1])

    def unassign(self, person, *, by="maintainer"):
        self.assignees.remove(self._site.account(person))
        self._record("UnassignedEvent", by, assignee=self._site.account(person))

    def edit(self, *, title=None, body=None):
        if title:
            self._record("RenamedTitleEvent", self.author, previousTitle=self.title, currentTitle=title)
        self.title, self.body = title or self.title, body or self.body
        self._touch()

    def set_draft(self, is_draft):
        self.is_draft = is_draft
        self._record("ConvertToDraftEvent" if is_draft else "ReadyForReviewEvent", self.author)

    def retarget(self, base):
        self.base = base
        self._record("BaseRefChangedEvent", self.author)

    def close(self, *, by="maintainer"):
        self.state, self.closed_at = "CLOSED", self._site.now()
        self._record("ClosedEvent", by)

    def reopen(self, *, by="maintainer"):
        self.state, self.closed_at = "OPEN", None
        self._record("ReopenedEvent", by)

    def merge(self, method="merge", *, by="maintainer"):
        """By "merge", "squash" or "rebase". Its files replace those of the base, so nothing conflicts."""
        commits = {
            "merge": [(self.files, f"Merge pull request #{self.number} from {self.author.login}/change")],
            "squash": [(self.files, f"{self.title} (#{self.number})")],
            "rebase": [(files, self.title) for files in self.changes],
        }
        author, merging = (by, self.head) if method == "merge" else (self.author, None)
        for files, message in commits[method]:
            self.merge_commit = self.repository.commit(
                files, message, branch=self.base, author=author, merging=merging
            )
        self.state, self.closed_at = "MERGED", self._site.now()
        self._record("MergedEvent", by)
        self._record("ClosedEvent", by)

    def lose_ref(self):
        self.repository.storage.git("update-ref", "-d", self.ref)

    def remove(self):
        """As GitHub removes spam: without closing it."""
        del self.repository.pulls[self.number]
        self.lose_ref()

    def _move_head(self, parent, files, by=None):
        self.committer = self._site.account(by or self.author)
        self.head = self.repository.write(self.ref, [parent], files, self.title, self.committer)
        self.committed_at = self._touch()
        return self.head

    def _comment(self, by, body, review=None):
        return Comment(self._site.next_id(), self._site.account(by), body, self._site.now(), review)

    def _record(self, kind, by, **details):
        actor = self._site.account(by)
        self.timeline.append(TimelineItem(self._site.next_id(), kind, actor, self._touch(), details))

    def _touch(self):
        self.updated_at = self._site.now()
        return self.updated_at

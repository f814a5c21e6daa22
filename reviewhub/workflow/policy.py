"""Who may do what. Each `why_not` answer is None for yes, or a sentence that a page can show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from django.conf import settings

from reviewers.models import Person, Role
from reviewers.picks import IS_AUTHOR
from reviewhub.accounts.models import ApiToken
from reviewhub.pulls.models import Delivery, Escalation, Event, Issue, PullRequest, Repository, Topic
from reviewhub.pulls.models.repositories import Viewer
from reviewhub.workflow import originals, outbox
from reviewhub.workflow.gathering import conventions_of

_SIGN_IN = "Sign in first."
_OFF_ROSTER = "Only reviewers and committers on this repository's roster can {}."
_WRITING_IS_OFF = "Writing to GitHub is off for this repository. An admin can switch it on in its settings."


@dataclass(frozen=True)
class Policy:
    """One person's rights in one repository."""

    person: Person | None
    role: Role | None

    @classmethod
    def of(cls, viewer: Viewer, repository: Repository) -> Self:
        if not isinstance(viewer, Person):
            return cls(None, None)
        return cls(viewer, repository.roster.role_of(viewer))

    @property
    def is_admin(self) -> bool:
        return bool(self.person and self.person.is_admin)

    def is_author_of(self, topic: Topic) -> bool:
        return self.person is not None and self.person.pk == topic.author_id

    # Anyone who is signed in

    def why_not_snooze(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or self.why_not_mark_viewed(pull)

    def why_not_mark_viewed(self, pull: PullRequest) -> str | None:
        return None if self.person else _SIGN_IN

    # The author

    def why_not_answer_finding(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (
            None if self.is_author_of(pull) else "Only the author can answer a finding."
        )

    # The author and the roster

    def why_not_comment(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_author_of(pull) else self._why_no_role("comment here"))

    def why_not_hand_over(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_author_of(pull) else self._why_no_role("hand it over"))

    # Reviewers and committers

    def why_not_triage(self) -> str | None:
        """Triage is assigning reviewers and asking for a sync or another analysis."""
        return None if self.is_admin else self._why_no_role("do this")

    def why_not_assign(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_admin else self._why_no_role("assign reviewers"))

    def why_not_claim(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "claim")

    def why_not_review(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "review")

    def why_not_dismiss(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "rule on the findings of")

    def why_not_add_finding(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "add findings to")

    def why_not_correct_roadmap(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "correct the roadmap of")

    def why_not_ask_model(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_admin else self._why_no_role("ask the model"))

    def why_not_expedite(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "expedite")

    def why_not_correct_areas(self, pull: PullRequest) -> str | None:
        return _why_ended(pull) or (None if self.is_admin else self._why_no_role("correct areas"))

    def why_not_find_work(self) -> str | None:
        return self._why_no_role("take pull requests on")

    def why_not_label(self, topic: Topic) -> str | None:
        return _why_ended(topic) or self.why_not_change_labels()

    def why_not_change_labels(self) -> str | None:
        return self._why_no_role("change labels")

    def why_not_remove_label(self, topic: Topic, name: str) -> str | None:
        is_own_pull = isinstance(topic, PullRequest) and self.is_author_of(topic)
        if is_own_pull and name.lower() in conventions_of(topic.repository).blocking_labels:
            added = topic.events.filter(kind=Event.Kind.LABELED, subject__iexact=name).last()
            if added is None or added.actor != self.person:
                return f"You cannot lift {name} from your own pull request. Ask whoever added it."
        return self.why_not_label(topic)

    def why_not_escalate(self, topic: Topic) -> str | None:
        return _why_ended(topic) or self._why_no_role("escalate a question")

    def why_not_start_ci(self, pull: PullRequest) -> str | None:
        repository = pull.repository
        if reason := _why_ended(pull) or self._why_no_role("start CI"):
            return reason
        if not repository.is_on_github:
            return "This repository is read from git, which has no CI to start."
        if not repository.writes:
            return _WRITING_IS_OFF
        return None if repository.ci_trigger else "An admin has yet to say how CI starts, in the settings."

    def why_not_close(self, topic: Topic) -> str | None:
        return _why_ended(topic) or self.why_not_close_duplicates(topic.repository)

    def why_not_close_duplicates(self, repository: Repository) -> str | None:
        return self._why_no_role("close duplicates") or _why_unwritable(repository)

    def why_not_judge_duplicates(self) -> str | None:
        return self._why_no_role("decide on duplicates")

    def why_not_reopen(self, topic: Topic) -> str | None:
        return self._why_no_role("reopen it") or _why_unwritable(topic.repository)

    def why_not_assign_issue(self, issue: Issue) -> str | None:
        return _why_ended(issue) or (None if self.is_admin else self._why_no_role("assign issues"))

    def why_not_tell_issues_apart(self, issue: Issue) -> str | None:
        return _why_ended(issue) or self._why_no_role("rule on duplicates")

    # Committers

    def why_not_send_back(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "review") or self._why_no_committer("send it back")

    def why_not_dismiss_objection(self, pull: PullRequest) -> str | None:
        return self._why_not_others(pull, "review") or self._why_no_committer("dismiss an objection")

    def why_not_create_label(self, repository: Repository) -> str | None:
        """GitHub would create an unknown label, with our credential's rights and not this person's."""
        return self._why_no_committer("create a label") if repository.is_on_github else None

    def why_not_nominate(self) -> str | None:
        """Also to see candidates and nominations. Being an admin is not enough."""
        return self._why_no_committer("see and make nominations") if self.person else _SIGN_IN

    # Whoever is concerned

    def why_not_edit_profile(self, owner: Person) -> str | None:
        is_own = self.person == owner and self.role is not None
        return None if is_own or self.is_admin else "Only they themselves, or an admin, can change a profile."

    def why_not_answer_question(self, topic: Topic, question: Escalation) -> str | None:
        if isinstance(topic, PullRequest):
            reason = self._why_not_others(topic, "settle the design of")
        else:
            reason = _why_ended(topic) or self._why_no_role("answer a question")
        if reason:
            return reason
        is_asked = self.person is not None and self.person.pk in question.deciders
        return None if is_asked else self._why_no_committer("answer in place of those who were asked")

    def why_not_withdraw_question(self, topic: Topic, question: Escalation) -> str | None:
        is_asker = self.person is not None and self.person.pk == question.question.actor_id
        return _why_ended(topic) or (None if is_asker else "Only whoever asked can withdraw a question.")

    def why_not_retry(self, delivery: Delivery) -> str | None:
        """A retry speaks in the actor's name, so nobody else may ask for it."""
        if delivery.state not in (Delivery.State.REFUSED, Delivery.State.KEPT):
            return "It has been sent, or is on its way."
        if delivery.event.actor_id is None:
            return "ReviewHub asked for this by itself. Assign them again to send it."
        if self.person is None or self.person.pk != delivery.event.actor_id:
            return f"Only {delivery.event.actor} can send it again."
        if reason := _why_outdated(delivery.event, delivery.topic):
            return reason
        is_entitled = self.role or self.is_admin or (delivery.pull and self.is_author_of(delivery.pull))
        return outbox.why_not_send(delivery.event) if is_entitled else self._why_no_role("do this")

    # Admins

    def why_not_manage_roster(self) -> str | None:
        return None if self.is_admin else "Only admins can change the roster."

    def why_not_choose_standards(self) -> str | None:
        return None if self.is_admin else "Only admins can choose the standards."

    def why_not_switch_rules(self) -> str | None:
        return None if self.is_admin else "Only admins can switch rules off."

    def why_not_change_settings(self) -> str | None:
        return None if self.is_admin else "Only admins can change the settings."

    def _why_not_others(self, pull: PullRequest, verb: str) -> str | None:
        """For what the roster may do to any open pull request but their own."""
        own = f"You cannot {verb} your own pull request." if self.is_author_of(pull) else None
        return _why_ended(pull) or own or self._why_no_role(f"{verb} a pull request") or self._why_alias(pull)

    def _why_alias(self, pull: PullRequest) -> str | None:
        """Git may give only a name. Routing has worked out whose it may be."""
        if self.person is None or pull.author is None or pull.author.handle or pull.author.github_id:
            return None
        rows = (row for row in pull.suggestions.all() if row.person_id == self.person.pk)
        if any(row.obstacle.startswith(IS_AUTHOR) for row in rows):
            return f"It seems to be your own, as {pull.author}. If not, an admin can link that name."
        return None

    def _why_no_role(self, doing: str) -> str | None:
        if self.person is None:
            return _SIGN_IN
        if self.role:
            return None
        hint = " Give yourself a role on the roster page." if self.is_admin else ""
        return _OFF_ROSTER.format(doing) + hint

    def _why_no_committer(self, doing: str) -> str | None:
        return None if self.role == Role.COMMITTER else f"Only committers can {doing}."


Check = Callable[[Policy, PullRequest], str | None]

POWERS: dict[str, Check] = {
    "assign": Policy.why_not_assign,
    "claim": Policy.why_not_claim,
    "review": Policy.why_not_review,
    "comment": Policy.why_not_comment,
    "start_ci": Policy.why_not_start_ci,
    "label": Policy.why_not_label,
    "correct_areas": Policy.why_not_correct_areas,
    "expedite": Policy.why_not_expedite,
    "close_as_duplicate": Policy.why_not_close,
    "escalate": Policy.why_not_escalate,
    "send_back": Policy.why_not_send_back,
    "dismiss_objection": Policy.why_not_dismiss_objection,
    "dismiss_finding": Policy.why_not_dismiss,
    "answer_finding": Policy.why_not_answer_finding,
    "hand_over": Policy.why_not_hand_over,
}

IssueCheck = Callable[[Policy, Issue], str | None]

ISSUE_POWERS: dict[str, IssueCheck] = {
    "label": Policy.why_not_label,
    "assign": Policy.why_not_assign_issue,
    "escalate": Policy.why_not_escalate,
    "close_as_duplicate": Policy.why_not_close,
    "tell_apart": Policy.why_not_tell_issues_apart,
}


def why_not_administer(viewer: Viewer) -> str | None:
    return None if isinstance(viewer, Person) and viewer.is_admin else "Only admins can do this."


def why_not_change_site(viewer: Viewer) -> str | None:
    if settings.DEMO:
        return "The demo holds nothing real, so this cannot be changed. Run `reviewhub serve` without --demo."
    return why_not_administer(viewer)


def why_not_add_repository(viewer: Viewer) -> str | None:
    if settings.DEMO:
        return "The demo holds only sample data. Run `reviewhub serve` without --demo to add a repository."
    is_admin = isinstance(viewer, Person) and viewer.is_admin
    return None if is_admin else "Only admins can add repositories."


def why_not_upload_results(token: ApiToken, repository: Repository, pull: PullRequest | None) -> str | None:
    """CI may be so quick that we do not have the pull request yet."""
    if token.uploads_to_id == repository.pk or (
        token.uploads_to_id is None and not Policy.of(token.person, repository).why_not_triage()
    ):
        return _why_ended(pull) if pull else None
    return (
        "Only admins, reviewers and committers can upload a tool's results. "
        f"Make a token for CI with `reviewhub token create HANDLE --uploads-to {repository}`."
    )


def _why_ended(topic: Topic) -> str | None:
    return None if topic.is_open else f"{topic} is {topic.state}."


def _why_outdated(event: Event, topic: Topic) -> str | None:
    if isinstance(topic, PullRequest):
        is_outdated = event.kind == Event.Kind.CI_REQUESTED and event.head != topic.head
        return "That was for an older head." if is_outdated else None
    if topic.state == Issue.State.GONE:
        return _why_ended(topic)
    is_closing = event.kind == Event.Kind.CLOSED_AS_DUPLICATE
    return originals.why_not_original(topic, originals.number_in(event)) if is_closing else None


def _why_unwritable(repository: Repository) -> str | None:
    """Closed only here, it would leave every queue while its author still waits."""
    return _WRITING_IS_OFF if repository.is_on_github and not repository.writes else None

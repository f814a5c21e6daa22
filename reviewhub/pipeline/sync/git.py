"""A pass over a plain git source, where pull requests are inferred from refs and history."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import count
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from reviewers import identity
from reviewhub.git import history
from reviewhub.git.history import LoggedCommit
from reviewhub.git.remote import Refs
from reviewhub.jobs.kinds import JobFailed
from reviewhub.pipeline import access
from reviewhub.pipeline.sync import git_reach, store
from reviewhub.pulls.models import PullRequest, Repository, SyncState

State = PullRequest.State


@dataclass(frozen=True)
class Proposal:
    """A ref that stands for a pull request."""

    number: int
    head: str
    is_offered: bool
    branch: str = ""
    trial_merge: str = ""


class Fate(NamedTuple):
    state: State
    merge_commit: str = ""  # Known at this point only if a commit's subject names the pull request.


class GitPass:
    def __init__(self, repository: Repository, state: SyncState) -> None:
        self.repository, self.state = repository, state
        self.mirror = access.mirror_of(repository)
        self.repo = self.mirror.repo
        self.stored = {pull.number: pull for pull in repository.pulls.select_related("author")}

    def advance(self) -> bool:
        """A pass is one step. Pull requests that are stored already are skipped, so it resumes."""
        self.state.started_at = timezone.now()
        self.state.save(update_fields=["started_at"])
        refs = access.remote_of(self.repository).list_refs()
        digest = hashlib.sha256(repr(refs).encode()).hexdigest()
        if digest != self.state.cursor or self.state.owes_history:
            self.state.cursor = digest if self._read(refs) else ""
            self.state.save()
        return True

    def _read(self, refs: Refs) -> bool:
        """True if all of it was stored."""
        if refs.default_branch is None:
            raise JobFailed(f"{self.repository.location} has no branch any more.", is_permanent=True)
        self.repository.default_branch = refs.default_branch
        self.repository.save(update_fields=["default_branch"])

        # Branches take numbers of our own, so a repository never changes from one scheme to the other.
        uses_branches = (
            any(p.head_branch for p in self.stored.values()) if self.stored else not refs.pull_heads
        )
        listed = self._branches(refs) if uses_branches else self._pull_refs(refs)
        older = [] if uses_branches else self._older_refs(refs)
        present = {proposal.number for proposal in listed}
        gone = [
            Proposal(pull.number, pull.head, is_offered=False, branch=pull.head_branch)
            for pull in self.stored.values()
            if pull.is_open and pull.number not in present
        ]

        fates = {proposal: self._fate(proposal) for proposal in [*listed, *gone]}
        latest_first = sorted(fates, key=lambda proposal: -self._time_of(proposal.head))
        still_open = [proposal for proposal in latest_first if fates[proposal].state == State.OPEN]
        closed = [
            proposal
            for rank, proposal in enumerate(p for p in latest_first if fates[p].state != State.OPEN)
            if rank < settings.CLOSED_PULLS or proposal.number in self.stored
        ]
        self.state.open_total = len(still_open)
        self.state.save(update_fields=["open_total", "has_merge_refs"])
        fates |= {proposal: self._fate(proposal) for proposal in older}
        wanted = {proposal.number: proposal for proposal in [*still_open, *closed, *older]}
        outcomes = [self._save(proposal, fates[proposal]) for proposal in wanted.values()]
        self._note_reach(refs, uses_branches=uses_branches)
        return all(outcomes)

    def _older_refs(self, refs: Refs) -> list[Proposal]:
        """This pass's share of reading further back. Only merged ones count for anything."""
        since = self.repository.history_wanted_since
        if since is None or not self.state.owes_history:
            return []
        unread = git_reach.unread_refs(self.repository, refs.pull_heads, self._default_history)
        numbers = [number for number, at in unread.items() if at >= since][: self.state.OLDER_PULLS_PER_PASS]
        self.mirror.fetch(numbers)
        return [Proposal(number, refs.pull_heads[number], is_offered=False) for number in numbers]

    def _note_reach(self, refs: Refs, *, uses_branches: bool) -> None:
        if uses_branches:
            since = git_reach.last_uncredited(self.repository, self._default_history)
        else:
            unread = git_reach.unread_refs(self.repository, refs.pull_heads, self._default_history)
            since = max(unread.values(), default=None)
        self.state.history_since, self.state.has_older_pulls = since, bool(since) and not uses_branches

    def _save(self, proposal: Proposal, fate: Fate) -> bool:
        with store.isolated(self.repository, proposal.number):
            if sighting := self._sighting(proposal, *fate):
                with store.saving(self.repository, sighting, committed_at=sighting.updated_at):
                    pass  # git has nothing to add
            return True
        return False

    def _pull_refs(self, refs: Refs) -> list[Proposal]:
        self.state.has_merge_refs |= bool(refs.pull_merges)
        offered = set(refs.pull_merges if self.state.has_merge_refs else refs.pull_heads)
        recently_closed = sorted(refs.pull_heads.keys() - offered)[-settings.CLOSED_PULLS :]
        numbers = refs.pull_heads.keys() & {*offered, *recently_closed, *self.stored}
        self.mirror.fetch(numbers, merges=refs.pull_merges)
        return [
            Proposal(number, refs.pull_heads[number], number in offered, "", refs.pull_merges.get(number, ""))
            for number in sorted(numbers)
        ]

    def _branches(self, refs: Refs) -> list[Proposal]:
        self.mirror.fetch()
        numbers = {pull.head_branch: pull.number for pull in self.stored.values()}
        unused = count(max(self.stored, default=0) + 1)
        proposals = []
        oldest_first = sorted(refs.branches.items(), key=lambda item: (self._time_of(item[1]), item))
        for branch, head in oldest_first:
            if branch in numbers and branch != refs.default_branch:
                proposals.append(Proposal(numbers[branch], head, is_offered=True, branch=branch))
            elif head in self._tips and self.repo.merge_base(head, self._tip) not in (None, head):
                proposals.append(Proposal(next(unused), head, is_offered=True, branch=branch))
        return proposals

    def _fate(self, proposal: Proposal) -> Fate:
        stored, landing = self.stored.get(proposal.number), self._landings.get(proposal.number)
        if proposal.branch and landing:
            # A branch's number is ours, so only a commit made since we gave it can mean this branch.
            is_since = stored and landing.committed_at >= stored.first_seen_at.replace(microsecond=0)
            has_moved_on = landing.committed_at.timestamp() < self._time_of(proposal.head)
            landing = landing if is_since and not has_moved_on else None
        if landing:
            return Fate(State.MERGED, landing.id)
        if proposal.head in self._merged_commits:
            return Fate(State.MERGED)
        return Fate(State.OPEN if proposal.is_offered else State.CLOSED)

    def _sighting(self, proposal: Proposal, state: State, merge_commit: str) -> store.Sighting | None:
        """None when what is stored is still true."""
        stored = self.stored.get(proposal.number)
        base_branch = self._base_branch(proposal) if state == State.OPEN or not stored else stored.base_branch
        if stored and (stored.head, stored.state, stored.base_branch) == (proposal.head, state, base_branch):
            return None
        if state == State.MERGED and not merge_commit:
            merge_commit = history.landing_of(self.repo, proposal.head, self._tip)
        now = timezone.now()
        if stored and state != State.OPEN:
            last_seen = replace(store.Sighting.of(stored), head=proposal.head, updated_at=now)
            return replace(last_seen, state=state, merge_commit=merge_commit, closed_at=now)

        base = self.repo.resolve(f"{merge_commit}^") if merge_commit else self.mirror.tip_of(base_branch)
        head = history.log(self.repo, proposal.head, merges=True, limit=1)[0]
        own = history.log(self.repo, "--topo-order", f"{base}..{head.id}") if base else []
        first = own[-1] if own else head
        return store.Sighting(
            number=proposal.number,
            title=first.subject or "(no title)",
            body=first.body,
            author=identity.for_commit_author(first.author.name, first.author.email),
            state=state,
            base_branch=base_branch,
            head_branch=proposal.branch,
            head=head.id,
            merge_commit=merge_commit,
            created_at=stored.created_at if stored else first.written_at,
            updated_at=now if stored else head.committed_at,
            closed_at=None if state == State.OPEN else self._end_of(head, merge_commit),
        )

    def _end_of(self, head: LoggedCommit, merge_commit: str) -> datetime:
        """Git has no time for a closing, so its last commit stands in."""
        landing = self._merged_commits.get(merge_commit, head)
        return max(landing.committed_at, head.committed_at)

    def _base_branch(self, proposal: Proposal) -> str:
        """A trial merge's first parent shows which branch the pull request aims at."""
        trial = self._tips.get(proposal.trial_merge)
        if trial is None or len(trial.parents) < 2 or trial.parents[0] in self._merged_commits:
            return self.repository.default_branch
        # Its own branch may contain that parent too.
        branches = history.branches_containing(self.repo, trial.parents[0], but_not=trial.parents[1])
        return next(iter(branches), self.repository.default_branch)

    def _time_of(self, head: str) -> float:
        return self._tips[head].committed_at.timestamp() if head in self._tips else 0

    @cached_property
    def _tip(self) -> str:
        if tip := self.mirror.tip_of(self.repository.default_branch):
            return tip
        raise JobFailed(f"The branch {self.repository.default_branch} went away while it was being read.")

    @cached_property
    def _default_history(self) -> list[LoggedCommit]:
        return history.log(self.repo, self._tip, merges=True)

    @cached_property
    def _merged_commits(self) -> dict[str, LoggedCommit]:
        return {commit.id: commit for commit in self._default_history}

    @cached_property
    def _landings(self) -> dict[int, LoggedCommit]:
        return {
            number: commit for commit in reversed(self._default_history) if (number := commit.pull_number)
        }

    @cached_property
    def _tips(self) -> dict[str, LoggedCommit]:
        """The commit at each branch and pull request ref, all from one call to git."""
        tips = history.log(self.repo, "--no-walk", "--branches", "--glob=refs/pull/*", merges=True)
        return {commit.id: commit for commit in tips}

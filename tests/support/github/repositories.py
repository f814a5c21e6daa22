from tests.support.github.issues import Issue
from tests.support.github.pulls import Pull
from tests.support.github.runs import Checks
from tests.support.github.storage import Storage


class HostedRepository:
    def __init__(self, site, full_name, *, private):
        self.site = site
        self.id = site.next_id()
        self.full_name = full_name
        self.former_names = []
        self.private = private
        self.default_branch = "main"
        self.storage = Storage(site.folder / f"{self.id}.git")
        self.branches = {}
        self.pulls = {}
        self.issues = {}
        self.shows_issues = True  # False for a token without that permission.
        self.has_issues = True  # False if they are switched off.
        self.lost_commits = set()
        self.writers = set()  # The logins of those whose reviews count.
        self.labels = []  # Besides those that pull requests bear.
        self.required_checks = set()
        self._checks = {}
        self._last_number = 0

    @property
    def clone_url(self):
        return f"{self.site.url}/{self.full_name}.git"

    def is_readable_by(self, account):
        return not self.private or account is self.site.operator or account in self.site.readers[self]

    def checks_of(self, commit):
        return self._checks.setdefault(commit, Checks(self.site))

    def commit(self, files, message="Change something", *, branch="main", author="maintainer", merging=None):
        parents = [commit for commit in (self.branches.get(branch), merging) if commit]
        self.branches[branch] = self.write(f"refs/heads/{branch}", parents, files, message, author)
        return self.branches[branch]

    def write(self, ref, parents, files, message, author):
        signature = self.site.account(author).signature
        return self.storage.commit(
            ref, parents, files, message=message, signature=signature, at=self.site.now()
        )

    def create_branch(self, name, start="main"):
        self.branches[name] = self.branches[start]
        self.storage.git("update-ref", f"refs/heads/{name}", self.branches[name])

    def delete_branch(self, name):
        del self.branches[name]
        self.storage.git("update-ref", "-d", f"refs/heads/{name}")

    def open_pull(self, files=None, title=None, *, author="author", base="main", body="", draft=False):
        number = self._last_number = self._last_number + 1
        pull = Pull(self, number, title or f"Change {number}", body, self.site.account(author), base, draft)
        pull.force_push(files or {f"notes/{number}.txt": "A note.\n"})
        pull.timeline.clear()
        self.pulls[number] = pull
        return pull

    def open_issue(self, title="Roadmap", body="", *, author="maintainer", labels=()):
        number = self._last_number = self._last_number + 1
        self.issues[number] = Issue(self, number, title, body, author, labels)
        return self.issues[number]

    def open_pulls(self, count, **details):
        return [self.open_pull(**details) for _ in range(count)]

    def open_many(self, changes):
        """A pull request for each `(files, author)`, with one call of git for them all."""
        pulls = []
        for files, author in changes:
            number = self._last_number = self._last_number + 1
            pull = Pull(self, number, f"Change {number}", "", self.site.account(author), "main", False)
            pull.changes, pull.committer, pull.committed_at = [files], pull.author, pull.created_at
            pulls.append(pull)
        base = [self.branches["main"]]
        heads = self.storage.commit_many(
            (pull.ref, base, pull.files, pull.title, pull.author.signature, pull.created_at) for pull in pulls
        )
        for pull, head in zip(pulls, heads, strict=True):
            pull.head, self.pulls[pull.number] = head, pull
        return pulls

    def rename(self, full_name):
        """The old name redirects, until another repository takes it."""
        self.former_names.append(self.full_name.lower())
        self.full_name = full_name

    def collect_garbage(self):
        """Lose the heads that force-pushes left behind."""
        self.storage.git("gc", "--quiet", "--prune=now")
        reviewed = {review.commit for pull in self.pulls.values() for review in pull.reviews}
        self.lost_commits = {commit for commit in reviewed if not self.storage.has(commit)}

    def listed(self, states, order, *, descending):
        pulls = [pull for pull in list(self.pulls.values()) if pull.state in states]
        return sorted(pulls, key=lambda pull: pull.position(order), reverse=descending)

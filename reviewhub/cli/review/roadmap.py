"""The issues that `review --package` sets a change against."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reviewhub import environment
from reviewhub.analysis.change import Description
from reviewhub.analysis.outline.values import Outline
from reviewhub.analysis.report import Finding
from reviewhub.analysis.roadmap.aligning import GONE, REFUSED, Named, align, heading_for
from reviewhub.analysis.roadmap.references import (
    MOST_ISSUES,
    TOO_MANY,
    Home,
    Reference,
    in_order,
    issues_named,
)
from reviewhub.analysis.roadmap.values import Alignment, Roadmap
from reviewhub.analysis.roadmap.work import Work
from reviewhub.analysis.secrets import Masker, mask
from reviewhub.analysis.wording import in_words
from reviewhub.cli.review.subject import OnGitHub, Subject
from reviewhub.clients.github.errors import GitHubError, Rejected
from reviewhub.clients.github.issue_values import RemoteIssue
from reviewhub.clients.github.issues import IssueReader, NoIssue
from reviewhub.clients.github.transport import Transport
from reviewhub.errors import BadInput
from reviewhub.git.text import decode_saved, storable
from reviewhub.limits import Limits


def alignment_of(
    subject: Subject,
    outline: Outline,
    from_files: Sequence[Named],
    findings: Sequence[Finding],
) -> Alignment:
    work = _work_of(subject, outline, findings)
    named, notes = _from_github(subject.pull, work) if subject.pull else ([], [])
    if issues := [*named, *from_files]:
        # Before they are read, because a secret that is cut short is no longer recognised.
        masked = Masker(subject.texts)
        return align(work, [Named(roadmap, masked(body)) for roadmap, body in issues], notes)
    return Alignment(notes=tuple(notes if subject.pull else _hints(work)))


def _hints(work: Work) -> Iterator[str]:
    unread = [
        str(each) for each in issues_named(work.title, work.body, work.home) if each.number != work.number
    ]
    if unread:
        names = in_words(unread[:MOST_ISSUES])
        yield f"The first commit names {names}. To use an issue, give its text with `--issue`."


def _work_of(subject: Subject, outline: Outline, findings: Sequence[Finding]) -> Work:
    change, pull = subject.change, subject.pull
    described, number = change.description or Description("", ""), pull.number if pull else None
    if not pull and (commits := change.commits()):
        described = Description(commits[-1].subject, commits[-1].body)
        number = commits[0].pull_number if len(commits) == 1 else None  # a squashed pull request
    masked = Masker([described.title, described.body])
    return Work(
        title=masked(described.title),
        body=masked(described.body),
        number=number,
        home=Home(pull.site, (pull.full_name,)) if pull else Home(),
        files={file.path: file.status for file in change.files},
        outline=outline,
        findings=tuple(findings),
    )


def read_issue(path: Path, limits: Limits) -> Named:
    try:
        with path.open("rb") as file:
            saved = file.read(limits.file_bytes + 1)
        if len(saved) > limits.file_bytes:
            raise BadInput(
                f"The issue {str(path)!r} is over {limits.file_bytes:,} bytes. "
                "Shorten it, or raise REVIEWHUB_MAX_FILE_BYTES."
            )
        text = decode_saved(saved)
    except OSError as error:
        raise BadInput(f"The issue {str(path)!r} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise BadInput(f"The issue {str(path)!r} is not text in UTF-8. Save it as that, in Markdown.")
    if not text.strip():
        raise BadInput(f"The issue {str(path)!r} is empty. Save its text there.")
    return Named(Roadmap(reference=storable(path.name)), mask(text))


def _from_github(pull: OnGitHub, work: Work) -> tuple[list[Named], list[str]]:
    """A failure costs one note."""
    transport = Transport(pull.site, environment.secret("GITHUB_TOKEN"))
    reader = IssueReader(transport, pull.repository_id, pull.full_name)
    named = issues_named(work.title, work.body, work.home)
    named.pop(Reference("", pull.number), None)
    wanted, notes = in_order(named, ()), []
    found: dict[int, RemoteIssue | NoIssue] = {}
    try:
        if transport.has_token:
            linked = reader.linked_to([pull.number]).get(pull.number, [])
            wanted = in_order(named, map(Reference._make, linked))
        found.update(reader.issues([each.number for each, _ in wanted[:MOST_ISSUES] if not each.repository]))
    except GitHubError as error:
        is_refused = type(error) is Rejected and transport.has_token
        notes.append(f"An issue could not be read. {REFUSED if is_refused else mask(str(error))}")
    if len(wanted) > MOST_ISSUES:
        notes.append(TOO_MANY)

    issues = []
    for reference, closes in wanted[:MOST_ISSUES]:
        roadmap = heading_for(reference, pull.site, pull.full_name, closes=closes)
        remote = found.get(roadmap.number or 0)
        if isinstance(remote, RemoteIssue):
            masked = Masker([remote.title, remote.body])
            roadmap = replace(roadmap, title=masked(remote.title), is_closed=not remote.is_open)
            issues.append(Named(roadmap, masked(remote.body)))
        elif remote is not NoIssue.PULL:
            issues.append(
                Named(replace(roadmap, problem=roadmap.problem or (GONE if remote else "It was not read.")))
            )
    return issues, notes

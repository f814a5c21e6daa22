"""People's review threads, as a report shows them."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from enum import StrEnum

from reviewers.substance import says_anything
from reviewhub.clients.github.values import Account, RemoteComment, RemoteThread

DELETED_ACCOUNT = "a deleted account"


class ThreadState(StrEnum):
    UNANSWERED = "unanswered"
    ANSWERED = "answered"  # The pull request's author has the last word.
    RESOLVED = "resolved"


@dataclass(frozen=True, kw_only=True)
class Thread:
    path: str
    line: int | None  # None where the code is gone, or it is about the whole file.
    opened_by: str
    text: str  # Of the first comment.
    comments: int
    people: tuple[str, ...]  # Everyone who wrote in it, bots left out.
    state: ThreadState
    url: str = ""


def between_people(
    thread: RemoteThread, author: Account | None, machine_users: Set[str], mask: Callable[[str], str]
) -> Thread | None:
    """None if a bot opened it. The author's note on their own code counts from someone else's reply on."""

    def is_by_author(comment: RemoteComment) -> bool:
        return bool(author and comment.author and comment.author.id == author.id)

    def is_by_person(comment: RemoteComment) -> bool:
        writer = comment.author
        return writer is None or not (writer.is_bot or writer.login.lower() in machine_users)

    said = [each for each in thread.comments if is_by_person(each) or is_by_author(each)]
    opening = next((each for each in said if not is_by_author(each)), None)
    if opening is None or thread.comments[0] not in said:
        return None
    # A reviewer's "Thanks!" asks for nothing more.
    last = [each for each in said if each is opening or is_by_author(each) or says_anything(each.body)][-1]
    state = ThreadState.ANSWERED if is_by_author(last) else ThreadState.UNANSWERED
    return Thread(
        path=thread.path,
        line=thread.line,
        opened_by=_name(opening),
        text=mask(opening.body),
        comments=len(said),
        people=tuple(dict.fromkeys(_name(each) for each in said if is_by_person(each))),
        state=ThreadState.RESOLVED if thread.is_resolved else state,
        url=opening.url,
    )


def _name(comment: RemoteComment) -> str:
    return comment.author.login if comment.author else DELETED_ACCOUNT

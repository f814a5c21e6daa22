from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """Where a page comes from.

    A followed file has a key. A paste or an upload has none, and counts as the next edition of the
    last list of its kind: of committers, or of reviewers.
    """

    file: str = ""
    followed: frozenset[str] = frozenset()  # The keys of all files that the roster follows.

    def is_other_file(self, file: str) -> bool:
        return file != self.file and file in self.followed


BY_HAND = Source()

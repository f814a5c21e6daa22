from reviewhub.cli.review.subject import Subject
from reviewhub.reports.threads import Thread


def threads_of(subject: Subject) -> list[Thread] | None:
    """None where they cannot be read."""
    return None

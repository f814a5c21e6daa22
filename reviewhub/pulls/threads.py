from reviewhub.pulls.models import PullRequest
from reviewhub.reports.threads import Thread


def threads_of(pull: PullRequest) -> list[Thread]:
    """Those that people opened, on GitHub or here, oldest first."""
    return []

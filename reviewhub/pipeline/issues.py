from reviewhub.pulls import work


@work.READ_ISSUES.handles
def read_issues(repository_id: int) -> None:
    pass

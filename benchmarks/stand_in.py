"""A busy repository on the tests' stand-in for GitHub."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

NAME = "acme/widgets"
REVIEWERS = [f"reviewer-{index}" for index in range(20)]


def support(module: str) -> Any:
    """The tests have no types, so they are kept out of mypy's sight."""
    return import_module(f"tests.support.{module}")


@contextmanager
def serving(folder: Path) -> Iterator[Any]:
    site = support("github.site").GitHub(folder)
    try:
        yield site
    finally:
        site.stop()


def busy_repository(site: Any, *, open_pulls: int, closed_pulls: int = 0) -> Any:
    chance = random.Random(0)
    with site.earlier(days=2):
        hosted = site.create_repository(NAME)
        hosted.required_checks = {"job 0", "job 1"}
        hosted.checks_of(hosted.branches["main"]).run("job 0")
        changes = [(_module(index), f"author-{index % 400}") for index in range(closed_pulls + open_pulls)]
        for pull in hosted.open_many(changes):
            _discuss(pull, chance)
            _run_checks(pull, chance)
            if pull.number <= closed_pulls:
                pull.close()
    return hosted


def repository_with_issues(site: Any, *, open_issues: int, closed_issues: int) -> Any:
    with site.earlier(days=2):
        hosted = site.create_repository(NAME)
        for index in range(closed_issues + open_issues):
            issue = hosted.open_issue(f"Issue {index}", author=f"author-{index % 400}", labels=["bug"])
            if index < closed_issues:
                issue.close()
    return hosted


def _module(index: int) -> dict[str, str]:
    functions = (f"def step_{step}(value):\n    return value + {index + step}\n" for step in range(60))
    return {f"widgets/part_{index}.py": "\n\n".join(functions)}


def _discuss(pull: Any, chance: random.Random) -> None:
    pull.label(f"area-{chance.randrange(30)}")
    pull.request(chance.choice(REVIEWERS), as_code_owner=chance.random() < 0.7)
    share = chance.random()
    is_long = share < 0.02  # too long for one page of threads, or of comments
    for _ in range(60 if is_long else chance.randrange(4)):
        pull.comment(chance.choice([pull.author, *REVIEWERS]))
    for _ in range(25 if is_long else chance.randint(1, 3) if share < 0.5 else 0):
        state = chance.choice(["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "COMMENTED"])
        pull.review(chance.choice(REVIEWERS), state, "See below.", on=next(iter(pull.files)))
        if chance.random() < 0.5:
            pull.reply(pull.author)


def _run_checks(pull: Any, chance: random.Random) -> None:
    share = chance.random()
    if share > 0.9:
        pull.checks.workflow("Tests")
        return
    for index in range(120 if share < 0.03 else chance.randint(3, 15)):
        pull.checks.run(f"job {index}", "FAILURE" if chance.random() < 0.03 else "SUCCESS")

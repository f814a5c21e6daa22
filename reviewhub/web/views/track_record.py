from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewers.models import Person
from reviewhub.pulls.models import TrackRecord
from reviewhub.web.lookups import get_repository

# Below this, a few changes move a figure by more than the methods differ.
FEWEST_TO_TRUST = 100


@dataclass(frozen=True)
class Example:
    number: int | None
    commit: str
    title: str
    picks: list[Person]
    reviewers: list[Person]


@require_safe
def track_record(request: HttpRequest, full_name: str) -> HttpResponse:
    repository = get_repository(request, full_name)
    context: dict[str, object] = {"repository": repository, "fewest_to_trust": FEWEST_TO_TRUST}
    if (record := TrackRecord.objects.filter(repository=repository).first()) and record.figures:
        context |= {
            "record": record,
            "ranker": record.figures[TrackRecord.Method.RANKER],
            "methods": [(method.label, record.figures.get(method)) for method in TrackRecord.Method],
            "examples": _examples(record),
        }
    return render(request, "roster/track_record.html", context)


def _examples(record: TrackRecord) -> list[Example]:
    people = Person.objects.in_bulk({pk for row in record.examples for pk in row["picks"] + row["reviewers"]})
    return [
        Example(
            number=int(row["id"][1:]) if row["id"].startswith("#") else None,
            commit=row["id"][:8],
            title=row["title"],
            picks=[people[pk] for pk in row["picks"] if pk in people],
            reviewers=[people[pk] for pk in row["reviewers"] if pk in people],
        )
        for row in record.examples
    ]

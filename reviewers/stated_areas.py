"""What members say they know, and the areas that their words name."""

from collections.abc import Sequence

from django.utils.text import slugify

from reviewers import words
from reviewers.models import Area, Member, Roster


def list_areas(member: Member, phrases: Sequence[str]) -> None:
    """As an import gives them. What the member chose stays."""
    member.listed_areas = list(phrases)
    member.save(update_fields=["listed_areas"])
    link(member)


def choose_areas(member: Member, phrases: Sequence[str]) -> None:
    """As saved on their profile. No import takes one away, or brings back one that they removed."""
    chosen = {phrase.casefold() for phrase in phrases}
    known = dict.fromkeys([*member.dropped_areas, *member.listed_areas])
    member.own_areas = list(phrases)
    member.dropped_areas = [phrase for phrase in known if phrase.casefold() not in chosen]
    member.save(update_fields=["own_areas", "dropped_areas"])
    link(member)


def link(member: Member) -> None:
    """Tie a member to the areas that their words name, making those that are new."""
    known = {
        words.stems(name): area for area in member.roster.areas.all() for name in (area.name, *area.spellings)
    }
    topics = [topic[:200] for phrase in member.stated_areas for topic in words.topics(phrase)]
    for topic in topics:
        if words.stems(topic) not in known:
            known[words.stems(topic)] = area_named(member.roster, topic)
    member.areas.set(known[words.stems(topic)] for topic in topics)


def area_named(roster: Roster, name: str) -> Area:
    slug = slugify(name.replace(".", " "), allow_unicode=True)[:200]
    return roster.areas.get_or_create(slug=slug, defaults={"name": name})[0]

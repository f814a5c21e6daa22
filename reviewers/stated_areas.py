"""What members say they know, and the areas that their words name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Count

from reviewers import words
from reviewers.area_names import AreaNames
from reviewers.models import Area, Member, Roster

# Anything longer is a sentence. It counts for the areas that it mentions, and makes none.
MOST_WORDS = 4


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
    vocabulary = _Vocabulary(member.roster)
    vocabulary.learn(member)
    # What others have written may name an area that is new, or one that has given way.
    others = member.roster.members.exclude(pk=member.pk) if vocabulary.has_changed else ()
    _tie([member, *others], vocabulary)


def link_all(roster: Roster) -> None:
    """After a change to the areas themselves."""
    vocabulary, members = _Vocabulary(roster), list(roster.members.all())
    for member in members:
        vocabulary.learn(member)
    _tie(members, vocabulary)


def area_named(roster: Roster, name: str) -> Area:
    """Made if it is new. One that an admin has removed is given as it is, and stays removed."""
    areas = list(Area.with_removed.filter(roster=roster).order_by("is_removed", "pk"))
    names = [name, *words.topics(name)] if len(words.topics(name)) == 1 else [name]
    spelled = (
        area
        for area in areas
        if any(words.is_same_name(each, known) for each in names for known in (area.name, *area.spellings))
    )
    return Area.bearing(name, areas) or next(spelled, None) or Area.objects.add_to(roster, name)


def words_for(area: Area, member: Member) -> str:
    """The phrase of theirs that ties them to it. Empty if that is just its name, or it cannot be told."""
    if any(words.is_same_name(phrase, area.name) for phrase in member.stated_areas):
        return ""
    stems = words.stems(" ".join([area.name, *area.spellings]))
    closest = max(member.stated_areas, key=lambda phrase: len(words.stems(phrase) & stems), default="")
    return closest if words.stems(closest) & stems else ""


class _Vocabulary:
    """A roster's areas, removed ones too, so that no phrase makes one of those again."""

    def __init__(self, roster: Roster) -> None:
        self._roster, self._names = roster, AreaNames(())
        self.has_changed = False
        self._defined: set[Area] = set()
        self._initials: dict[str, list[Area]] = defaultdict(list)
        areas = Area.with_removed.filter(roster=roster).annotate(owner_count=Count("owners")).order_by("pk")
        for area in areas:
            if area.is_defined or area.owner_count:
                self._defined.add(area)
                self._add(area)
        for area in areas:
            if area not in self._defined:
                self._add_or_drop(area)

    def learn(self, member: Member) -> None:
        """Make an area of each of their topics that has none. What only emeritus people knew makes none."""
        for phrase in member.stated_areas if member.is_active else ():
            for topic in words.topics(phrase):
                if len(words.stems(topic)) <= MOST_WORDS and not self._names.called(topic):
                    self._add(Area.objects.add_to(self._roster, topic))
                    self.has_changed = True

    def areas_of(self, member: Member) -> set[Area]:
        named = (area for phrase in member.stated_areas for area in self._named_by(phrase))
        return {area for area in named if not area.is_removed}

    def _named_by(self, phrase: str) -> Iterator[Area]:
        yield from self._names.called(phrase)
        for topic in words.topics(phrase):
            yield from (exact := self._names.called(topic))
            # Where "Rust frontend" has been defined, it is an area apart from "Frontend".
            if not any(area in self._defined and not area.is_removed for area in exact):
                yield from (area for area, _ in self._names.mentioned_in(topic))
                yield from self._abbreviated_as(topic)
                if words.is_broad(topic):
                    yield from (area for word in words.split(topic) for area in self._names.called(word))

    def _abbreviated_as(self, topic: str) -> list[Area]:
        """The one area with these initials, as EP is "Expert parallelism"."""
        areas = self._initials.get(topic, [])
        return areas if len(areas) == 1 else []

    def _add_or_drop(self, area: Area) -> None:
        """A mere phrase gives way to an area that has been defined under that name."""
        if self._defined.isdisjoint(self._names.called(area.name)):
            self._add(area)
        else:
            area.delete()
            self.has_changed = True

    def _add(self, area: Area) -> None:
        self._names.add(area)
        for alias in (*area.former_names, *area.title_tags, *area.labels):
            self._names.add_alias(alias, area)
        if len(parts := area.name.split()) > 1:
            self._initials["".join(part[0] for part in parts).upper()].append(area)


def _tie(members: Sequence[Member], vocabulary: _Vocabulary) -> None:
    tie = Member.areas.through
    rows = tie.objects.filter(member__in=members).values_list("member", "area", "pk")
    stored = {(member, area): pk for member, area, pk in rows}
    wanted = {(member.pk, area.pk) for member in members for area in vocabulary.areas_of(member)}
    tie.objects.filter(pk__in=[stored[pair] for pair in stored.keys() - wanted]).delete()
    tie.objects.bulk_create(tie(member_id=member, area_id=area) for member, area in wanted - stored.keys())

    # An area that was only somebody's phrase goes when the last of them takes it back.
    left = {area for _, area in stored.keys() - wanted}
    for area in Area.objects.filter(pk__in=left, members=None, owners=None):
        if not area.is_defined:
            area.delete()

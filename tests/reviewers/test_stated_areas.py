import pytest

from reviewers import given_areas, identity, stated_areas
from reviewers.areas import AreaMatcher, Subject
from reviewers.models import Role, Roster
from reviewhub.analysis.standards import load_pack

pytestmark = pytest.mark.django_db

PHRASES = {
    "ann": ["MoE serving (kernels, EP, All2All)"],
    "bob": ["ROCm / HIP"],
    "cy": ["Prefix cache compression", "Project lead"],
    "di": ["Compression", "Expert parallelism (still learning to review it all)"],
    "ed": ["Whatever touches how the prefix cache behaves under load"],
    "flo": ["Prefix cache"],
}


def roster_of(phrases):
    roster = Roster.objects.create(name="r")
    for handle, listed in phrases.items():
        member = roster.members.create(person=identity.for_handle(handle), role=Role.REVIEWER)
        stated_areas.list_areas(member, listed)
    return roster


def ties(roster):
    return {str(each.person): {area.name for area in each.areas.all()} for each in roster.members.all()}


@pytest.mark.parametrize("pack", ["default", "vllm"])
def test_peoples_words_reach_pull_requests_with_and_without_a_pack(pack):
    roster = roster_of(PHRASES)
    declared = {name: area.model_dump(mode="json") for name, area in load_pack(pack).areas.items()}
    given_areas.adopt(roster, declared, giver="a")
    matcher = AreaMatcher(roster.areas.all())

    def reached(title, path="a.py"):
        matches = matcher.match(Subject(title, [path]))
        return {str(member.person) for match in matches for member in match.area.members.all()}

    assert reached("Fix a hang in all2all") == {"ann"}
    assert reached("Speed up expert parallelism") == {"ann", "di"}
    assert "ann" in reached("Fix", "vllm/model_executor/layers/fused_moe/layer.py")
    assert reached("Fix", "vllm/platforms/rocm.py") == {"bob"}
    assert reached("Evict from the prefix cache") == {"cy", "ed", "flo"}
    assert reached("Fix a relationship that the project lead found in review") == set()


def test_the_order_of_a_roster_changes_nobodys_areas():
    forwards, backwards = ties(roster_of(PHRASES)), ties(roster_of(dict(reversed(PHRASES.items()))))

    assert forwards == backwards
    assert forwards["cy"] == {"Prefix cache compression", "Prefix cache", "Compression"}
    assert forwards["ed"] == {"Prefix cache"}


def test_a_defined_area_is_apart_from_those_within_its_name():
    roster = roster_of({"ann": ["Rust frontend"], "bob": ["Frontend"], "cy": ["FE"]})

    given_areas.adopt(roster, {"Rust frontend": {}, "Frontend": {"title_tags": ["FE"]}}, giver="a")

    assert ties(roster) == {"ann": {"Rust frontend"}, "bob": {"Frontend"}, "cy": {"Frontend"}}


def test_an_area_is_found_by_any_form_of_its_name_and_never_by_its_slug_alone():
    roster = roster_of({"ann": ["Fused MoE", "Pooling", "C", "C++"]})

    for name, known in {"FusedMoE": "Fused MoE", "Pooling models": "Pooling", "c++": "C++"}.items():
        assert stated_areas.area_named(roster, name).name == known
    assert stated_areas.area_named(roster, "C#").slug == "c-3"


def test_a_phrase_that_gives_way_to_an_owned_area_leaves_nobody_behind():
    roster = roster_of({"ann": ["Lexer"], "bob": ["Docs"]})
    bob = roster.members.get(person__handle="bob")
    stated_areas.area_named(roster, "Parser / Lexer").owners.add(bob)

    stated_areas.link(bob)

    assert ties(roster)["ann"] == {"Parser / Lexer"}


def test_brackets_that_only_say_where_make_no_area():
    roster = roster_of({"ann": ["Offloading (CPU, file system, RDMA)"], "bob": ["CPU"]})

    assert ties(roster) == {"ann": {"Offloading", "RDMA"}, "bob": {"CPU"}}


def test_a_mere_phrase_goes_with_the_last_person_who_lists_it():
    roster = roster_of({"ann": ["Tapes", "Disks"], "bob": ["Disks"]})

    stated_areas.choose_areas(roster.members.get(person__handle="ann"), [])

    assert [area.name for area in roster.areas.all()] == ["Disks"]


def test_an_emeritus_member_makes_no_area_and_one_makers_gpu_is_not_every_gpu():
    roster = roster_of({})
    stated_areas.area_named(roster, "Acme CPU/GPU")
    stated_areas.list_areas(
        roster.members.create(person=identity.for_handle("old"), role=Role.EMERITUS), ["Tapes"]
    )
    matcher = AreaMatcher(roster.areas.all())

    assert roster.areas.count() == 1
    assert [len(matcher.match(Subject("", [path]))) for path in ("docs/gpu/a.md", "acme/gpu/a.py")] == [0, 1]

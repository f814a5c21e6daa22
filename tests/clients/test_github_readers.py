import json

import pytest

from reviewhub.clients.github.checks import ChecksReader
from reviewhub.clients.github.errors import GitHubError, NotFound
from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.clients.github.rest import RestReader
from reviewhub.clients.github.transport import Transport
from reviewhub.clients.github.values import Listing
from tests.support.github import faults
from tests.support.github.messages import Response

FIRST_NODE = ("data", "repository", "pullRequests", "nodes", 0)


def busy_pull(site):
    """One with something in each of its lists."""
    pull = site.create_repository().open_pull()
    pull.label("bug")
    pull.assign("bob")
    pull.request("carol")
    pull.review("dave", "COMMENTED", on="app.py")
    pull.comment("erin")
    pull.checks = "SUCCESS"
    return pull


def reader_of(pull, *, has_token=True):
    hosted, site = pull.repository, pull.repository.site
    if has_token:
        return GraphQLReader(Transport(site.url, site.token), hosted.id, hosted.full_name)
    return RestReader(Transport(site.url, ""), hosted.id)


def first_page(pull, **options):
    return reader_of(pull, **options).page(Listing.CHANGED, "", 1)


def places_in(content, path=()):
    children = content.items() if isinstance(content, dict) else enumerate(content)
    for key, value in children:
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from places_in(value, (*path, key))


def test_both_apis_give_the_same_facts(github):
    pull = busy_pull(github)
    pull.merge("squash")

    full, plain = (vars(reader_of(pull, has_token=has_token).pull(1)) for has_token in (True, False))

    assert {name for name in full if full[name] != plain[name]} == {
        "committed_at",
        "committer",
        "has_conflict",
        "discussion",
    }


def test_a_trial_merge_is_not_a_merge_commit(anonymous_github):
    assert reader_of(busy_pull(anonymous_github), has_token=False).pull(1).merge_commit == ""


def test_every_list_is_read_to_its_end(github):
    pull = busy_pull(github)
    pull.label("docs")
    pull.assign("frank")
    pull.request("grace")
    pull.review("heidi", "COMMENTED", on="other.py")
    pull.reply("author")
    pull.comment("ivan")
    unpaged = reader_of(pull).pull(1)
    github.largest_page = 1

    assert reader_of(pull).pull(1) == unpaged
    assert (len(unpaged.discussion.reviews), len(unpaged.discussion.events)) == (3, 11)


@pytest.mark.parametrize(
    "fault", [faults.bad_gateway, faults.html, faults.field_error("node"), faults.replaced("data", "node")]
)
def test_half_a_list_is_not_passed_off_as_the_whole(github, fault):
    pull = busy_pull(github)
    pull.review("bob")
    github.largest_page = 1
    github.inject(fault, on="More")

    assert first_page(pull).pulls[0].discussion is None


@pytest.mark.parametrize(
    "fault",
    [
        faults.field_error("reviews"),
        faults.field_error("author"),
        faults.field_error("title"),
        faults.field_error("requestedReviewer"),
        faults.replaced(*FIRST_NODE, "reviews"),
        faults.replaced(*FIRST_NODE, "reviews", "nodes"),
        faults.replaced(*FIRST_NODE, "createdAt", by="yesterday"),
    ],
)
def test_a_gap_is_not_taken_for_nothing(github, fault):
    pull = busy_pull(github)
    github.inject(fault, on="Board")

    (found,) = first_page(pull).pulls

    assert (found.author.login, found.discussion) == ("author", None)


@pytest.mark.parametrize("field", ["requestedReviewer", "committedDate"])
def test_a_token_that_may_not_see_teams_or_commits_still_gets_the_reviews(github, field):
    pull = busy_pull(github)
    github.inject(faults.field_error(field, "FORBIDDEN"))

    assert len(first_page(pull).pulls[0].discussion.reviews) == 1


def test_values_that_github_adds_later_are_harmless(github):
    pull = busy_pull(github)
    github.inject(faults.replaced(*FIRST_NODE, "mergeable", by="NEW"))
    github.inject(faults.replaced(*FIRST_NODE, "reviews", "nodes", 0, "state", by="NEW"))
    github.inject(faults.replaced(*FIRST_NODE, "timelineItems", "nodes", 0, by={"__typename": "NewEvent"}))

    (found,) = first_page(pull).pulls

    assert (found.has_conflict, found.discussion.reviews[0].verdict) == (None, "comment")


@pytest.mark.parametrize(
    "fault",
    [
        faults.replaced("data", "repository", "p0", "commits", "nodes", 0, "commit", "oid", by="0" * 40),
        faults.field_error("isRequired"),
        faults.field_error("checkSuites"),
        faults.field_error("object"),
    ],
)
def test_another_commits_checks_or_a_part_of_them_are_not_the_heads(github, fault):
    pull = busy_pull(github)
    pull.checks.run("lint", "FAILURE")
    github.largest_page = 1
    reader = ChecksReader(Transport(github.url, github.token), pull.repository.id, "acme/widgets")
    assert [run.name for run in reader.of_pulls([1, 2])[1].runs] == ["CI", "lint"]
    github.inject(fault, on="graphql")

    assert reader.of_pulls([1]) == {}


def test_a_null_anywhere_in_a_reply_gives_a_page_or_one_of_our_own_errors(any_github, settings):
    pull, has_token = busy_pull(any_github), bool(settings.GITHUB_TOKEN)
    first_page(pull, has_token=has_token)
    listing = any_github.requests[0]
    usual = any_github.respond(listing)
    outcomes = set()

    for place in places_in(json.loads(usual.body)):
        any_github.recover()
        any_github.inject(faults.answer(usual), on=listing.name)
        any_github.inject(faults.replaced(*place), on=listing.name)
        try:
            outcomes.add(type(first_page(pull, has_token=has_token)).__name__)
        except GitHubError as error:
            outcomes.add(type(error).__name__)

    assert {"Page"} <= outcomes <= {"Page", "Garbled", "TooHeavy", "NameChanged"}


def test_a_misshapen_row_costs_only_its_own_pull_request(anonymous_github):
    pull = busy_pull(anonymous_github)
    pull.repository.open_pull()
    anonymous_github.inject(faults.replaced(0, "head"))

    page = first_page(pull, has_token=False)

    assert ([found.number for found in page.pulls], page.unreadable) == ([1], [2])


def test_an_object_is_not_taken_for_an_empty_list(anonymous_github):
    anonymous_github.inject(faults.answer(Response.json({})))

    with pytest.raises(GitHubError):
        first_page(busy_pull(anonymous_github), has_token=False)


def test_a_number_that_github_does_not_have_is_not_found(github):
    with pytest.raises(NotFound):
        reader_of(busy_pull(github)).pull(2)


def test_a_long_list_of_paths_is_read_to_its_end(anonymous_github):
    pull = anonymous_github.create_repository().open_pull({"a": "", "b": "", "c": ""})
    anonymous_github.largest_page = 2

    assert reader_of(pull, has_token=False).paths(1) == ["a", "b", "c"]

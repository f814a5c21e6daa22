import pytest

from reviewers import identity
from reviewers.models import Person, Roster

pytestmark = pytest.mark.django_db


def test_a_handle_is_bound_to_the_first_account_seen_with_it():
    listed = identity.for_handle("Alice")

    person = identity.for_account(1, "alice")

    assert (person, person.github_id, person.handle) == (listed, 1, "alice")


def test_a_handle_goes_before_an_older_name_from_git_that_is_spelled_like_it():
    from_git = Person.objects.create(name="Alice")
    with_handle = identity.for_account(1, "alice")

    assert Person.objects.called("@ALICE").first() == with_handle
    assert list(Person.objects.called("alice")) == [with_handle, from_git]


def test_a_freed_handle_passes_on_without_its_person():
    former = identity.for_account(1, "alice")

    newcomer = identity.for_account(2, "Alice")

    former.refresh_from_db()
    assert newcomer != former
    assert (former.handle, str(former), former.github_id) == ("", "alice", 1)


def test_two_accounts_can_swap_handles():
    alice, bob = identity.for_account(1, "alice"), identity.for_account(2, "bob")

    assert (identity.for_account(1, "bob"), identity.for_account(2, "alice")) == (alice, bob)


def test_a_roster_that_knew_the_new_handle_first_is_joined_up():
    person, roster = identity.for_account(1, "alice"), Roster.objects.create(name="acme")
    roster.members.create(person=identity.for_handle("alicia"), role="committer")

    identity.for_account(1, "alicia")

    assert (roster.role_of(person), Person.objects.count()) == ("committer", 1)


def test_a_no_reply_address_gives_a_handle_but_binds_no_account():
    person = identity.for_commit_author("Alice A", "1+alice@users.noreply.github.com")

    assert (person.handle, person.name, person.github_id) == ("alice", "Alice A", None)


def test_a_no_reply_address_follows_its_id_through_a_rename():
    person = identity.for_account(1, "alicia")

    assert identity.for_commit_author("Alice", "1+alice@users.noreply.github.com") == person


def test_old_commits_are_not_credited_to_whoever_has_the_handle_now():
    newcomer = identity.for_account(2, "alice")

    assert identity.for_commit_author("Alice", "1+alice@users.noreply.github.com") != newcomer


def test_a_name_in_a_commit_does_not_pass_for_a_handle():
    assert identity.for_commit_author("alice", "someone@example.com") != identity.for_handle("alice")


def test_one_address_is_one_person_in_any_letter_case():
    first = identity.for_commit_author("Alice", "alice@example.com")

    assert identity.for_commit_author("A. Liddell", "Alice@Example.com") == first


def test_adding_an_address_takes_over_the_plain_name_that_had_it():
    identity.for_commit_author("Alice A", "alice@example.com")
    alice = identity.for_handle("alice")

    identity.add_address(alice, "Alice@example.com")

    assert identity.for_commit_author("Alice A", "alice@example.com") == Person.objects.get() == alice


def test_a_merge_keeps_the_survivors_row_where_both_have_one():
    roster = Roster.objects.create(name="acme")
    duplicate, survivor = identity.for_handle("old"), identity.for_handle("new")
    roster.members.create(person=duplicate, role="reviewer")
    roster.members.create(person=survivor, role="committer")

    identity.merge(duplicate, into=survivor)

    assert list(roster.members.values_list("person", "role")) == [(survivor.pk, "committer")]


def test_coding_agents_are_bots_and_their_namesakes_are_people():
    agents = [
        ("Codex", "codex@openai.com"),
        ("Codex", "codex@localhost"),
        ("Claude", "NoReply@anthropic.com"),
        ("Claude Code", "root@localhost"),
        ("Cursor Agent", "cursoragent@cursor.com"),
        ("Copilot", "1+Copilot@users.noreply.github.com"),
        ("devin-ai-integration[bot]", "2+devin-ai-integration[bot]@users.noreply.github.com"),
    ]
    people = [
        ("Claude", "claude@example.org"),
        ("Claude Shannon", "shannon@anthropic.com"),
        ("Codex Jones", "jones@openai.com"),
        ("Devin", "devin@example.org"),
        ("Cursor", "3+cursor-fan@users.noreply.github.com"),
    ]

    assert [each for each in agents + people if identity.for_commit_author(*each).is_bot] == agents


def test_an_agent_does_not_join_a_person_who_had_the_name_first():
    person = identity.for_commit_author("Claude", "claude@example.org")

    assert identity.for_commit_author("Claude", "noreply@anthropic.com") != person


def test_an_agent_with_an_ordinary_account_is_a_bot():
    assert identity.for_account(1, "cursoragent").is_bot

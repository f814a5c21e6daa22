"""API tokens, on the account page and on the command line."""

import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from reviewers.models import Person
from reviewhub.accounts.models import ApiToken
from reviewhub.errors import BadInput
from reviewhub.workflow.actions.accounts import account_for, create_token

pytestmark = pytest.mark.django_db


def browser_of(handle):
    browser = Client()
    browser.force_login(account_for(handle, make_admin=handle == "admin"))
    return browser


def is_accepted(secret):
    response = Client().get("/api/v1/repos/acme/none/pulls", headers={"Authorization": f"Bearer {secret}"})
    return {404: True, 401: False}[response.status_code]


def token_command(*arguments):
    call_command("token", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_a_token_is_shown_once_notes_its_use_and_ends_when_revoked():
    rita = browser_of("rita")

    created = rita.post("/-/account", {"name": "<b>CI</b>"})
    secret = re.search(r"rh_[\w-]+", created.text)[0]
    assert "no-store" in created["Cache-Control"]
    assert "never used" in created.text

    assert is_accepted(secret)
    page = rita.get("/-/account").text
    assert ("last used" in page, secret in page, "<b>CI" in page) == (True, False, False)

    assert "Revoked" in rita.post(f"/-/account/tokens/{ApiToken.objects.get().pk}/revoke", follow=True).text
    assert not is_accepted(secret)


def test_a_bad_or_repeated_name_makes_no_token():
    rita = browser_of("rita")
    names = ["CI", "CI", " ", "x" * 101, "a\0b", "a\nb"]

    assert [rita.post("/-/account", {"name": name}).status_code for name in names] == [200] + [422] * 5
    assert ApiToken.objects.count() == 1


def test_only_an_admin_sees_and_revokes_the_tokens_of_others():
    secret = create_token(account_for("rita"), "Nightly report")
    revoke = f"/-/account/tokens/{ApiToken.objects.get().pk}/revoke"
    ravi, admin = browser_of("ravi"), browser_of("admin")

    assert ["Nightly report" in each.get("/-/account").text for each in (ravi, admin)] == [False, True]
    assert (ravi.post(revoke).status_code, is_accepted(secret)) == (404, True)
    assert (admin.post(revoke).status_code, is_accepted(secret)) == (302, False)
    assert admin.post(f"/-/account/tokens/{10**30}/revoke").status_code == 404


def test_the_command_creates_lists_and_revokes():
    secret = token_command("create", "rita", "--name", "CI", "--admin").removesuffix("\n")
    token_command("create", "ravi")
    assert Person.objects.get(is_admin=True) == ApiToken.objects.owner_of(secret)

    assert len(token_command("list").splitlines()) == 3
    _, row = token_command("list", "@Rita").splitlines()
    number = re.fullmatch(r"(\d+) +rita +[\d-]{10} +[\d-]{10} +CI", row)[1]

    assert token_command("revoke", number) == "Revoked the token “CI” of rita.\n"
    assert not is_accepted(secret)


@pytest.mark.parametrize(
    "arguments", [["revoke", "7"], ["revoke", "seven"], ["create"], ["create", "rita", "--name", "a\nb"], []]
)
def test_the_command_refuses_bad_input_and_changes_nothing(arguments):
    with pytest.raises(BadInput):
        token_command(*arguments)
    assert not Person.objects.exists()

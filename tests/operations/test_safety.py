import logging
import logging.config
import secrets

import pytest
from django.conf import settings as configured
from django.core.management import call_command

from reviewhub.accounts import encryption
from reviewhub.errors import BadInput
from tests.support.installation import Installation

STRONG_KEY = secrets.token_hex(32)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("SECRET_KEY", "change-me", "could be guessed"),
        ("SECRET_KEY", "ab" * 40, "could be guessed"),
        ("PUBLIC_URL", "http://reviews.example.org", "plain http"),
        ("GITHUB_URL", "http://github.example.org", "plain http"),
        ("WEBHOOK_SECRET", "secret", "could be guessed"),
        ("DEMO", True, "anyone could act as anyone"),
    ],
)
def test_production_refuses_an_unsafe_setting(settings, name, value, words):
    settings.SECRET_KEY = STRONG_KEY
    setattr(settings, name, value)

    for command in ("web", "worker", "beat"):
        with pytest.raises(BadInput, match=words):
            call_command(command)


def test_djangos_checks_for_deployment_are_clean(tmp_path):
    variables = {"REVIEWHUB_URL": "https://reviews.example.org", "REVIEWHUB_SECRET_KEY": STRONG_KEY}

    result = Installation(tmp_path).run("check", "--deploy", "--fail-level", "WARNING", **variables)

    assert (result.returncode, result.stderr) == (0, "")


def test_no_secret_reaches_the_log(settings):
    settings.GITHUB_TOKEN, settings.WEBHOOK_SECRET = "an-ordinary-looking-one", "correct horse battery"
    hidden = {
        "{}": [settings.GITHUB_TOKEN, settings.WEBHOOK_SECRET, settings.SECRET_KEY],
        "the key {} of a model": [encryption.decrypt(encryption.encrypt("shapeless"))],
        "GET /-/sign-in/{}": ["Zx9_-abcDEF"],
        "/callback?code={}&x=1": ["0123abcd"],
        "Authorization: Bearer {}": ["some.opaque.value"],
        "token rh_{}": ["AbCd-1234"],
        "redis://:{}@host:6379": ["pass%20word"],
        "https://hooks.slack.com/services/{}": ["T1/B2/c3d4"],
        "a stranger's {}": ["ghp_" + secrets.token_hex(18)],
    }
    formatter = logging.config.DictConfigurator({}).configure_formatter(
        configured.LOGGING["formatters"]["line"]
    )

    for sentence, values in hidden.items():
        for value in values:
            error = ValueError(sentence.format(value))
            record = logging.makeLogRecord(
                {"msg": "Saw %s", "args": (error,), "exc_info": (ValueError, error, None)}
            )
            line = formatter.format(record)
            assert value not in line
            assert line.count(sentence.partition("{")[0] + "•") >= 2

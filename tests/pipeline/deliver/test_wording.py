import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reviewhub.pipeline.deliver import wording
from reviewhub.pulls.models import Repository

PIECES = [
    "@",
    "team",
    "/",
    "lgtm",
    "\n",
    "\r",
    " ",
    "`",
    "```",
    "&#64;",
    "&commat;",
    "\\",
    "<!--",
    "-->",
    "#1",
]
texts = st.lists(st.sampled_from([*PIECES, "[a](b)", "www.a.example", "*", "_"]), max_size=10).map("".join)


def acts(text):
    """Bots read the source, and GitHub finds mentions in what it renders."""
    return any(re.search(r"@\w|/lgtm", each) for each in (text, MarkdownIt().render(text)))


@given(texts)
def test_a_quotation_holds_no_mention_or_command_and_never_ends_early(text):
    quote = wording.quoted(text)

    assert not acts(quote)
    assert all(line.startswith(">") for line in quote.splitlines())


@given(texts)
def test_a_strangers_words_are_one_line_with_no_markup(text):
    line = f"Title: {wording.plain(text)}"

    assert not acts(line)
    assert not re.search(r"[<\n]|#\d|www\.", MarkdownIt().renderInline(line))


def test_a_quotation_keeps_its_links_and_fits_in_a_comment():
    assert wording.quoted("See https://a.example/b/c?d=1.") == "> See https://a.example/b/c?d=1."
    assert len(wording.quoted("@\n" * 30_000)) < 65_000


def test_the_ci_command_is_broken_wherever_it_stands():
    repository = Repository(ci_trigger="comment", ci_argument="/ci run")

    text = wording.without_ci_command("https://a.example/CI  run, /ci run", repository)

    assert text == "https://a.example/\u200bCI  run, /\u200bci run"

"""Review threads on GitHub, as the app and the command report them."""

from reviewhub.cli.review import pull as pull_review
from reviewhub.cli.review import threads as command
from reviewhub.limits import Limits
from reviewhub.pulls.threads import threads_of
from tests.support.credentials import GITHUB_TOKEN
from tests.support.github.syncing import add, read


def test_threads_between_people_are_kept_in_step(db, github, settings, monkeypatch, tmp_path):
    with github.earlier(days=1):
        remote = github.create_repository().open_pull()
    author, bot = remote.author, github.account("helper", "Bot")
    settings.MACHINE_USERS = {"ci-robot"}

    def thread(path, *said):
        (opener, text), *replies = said
        remote.review(opener, "COMMENTED", on=path, saying=text)
        for reply in replies:
            remote.reply(*reply)
        return remote.threads[-1]

    asked = ("reviewer", "Why this?")
    thread("unanswered.py", ("reviewer", f"Is {GITHUB_TOKEN} real?"), (bot, "I can explain.")).line = 7
    thread("answered.py", asked, (author, "For speed."), ("reviewer", "Thanks!")).line = None
    thread("asked_again.py", asked, (author, "For speed."), ("committer", "It is slower.")).side = "LEFT"
    thread("resolved.py", asked).is_resolved = True
    thread("note.py", (author, "Moved from above."))
    thread("questioned_note.py", (author, "Moved from above."), asked)
    thread("bot.py", (bot, "Unused import."), asked)
    thread("machine.py", ("ci-robot", "Unused import."))
    thread("ghost.py", ("leaver", "Rename it."))
    github.account("leaver").delete()
    remote.review("reviewer", "PENDING", on="draft.py")

    repository = read(add(remote.repository))
    threads = threads_of(repository.pulls.get())

    assert [(t.path, t.line, t.opened_by, t.comments, t.state) for t in threads] == [
        ("unanswered.py", 7, "reviewer", 1, "unanswered"),
        ("answered.py", None, "reviewer", 3, "answered"),
        ("asked_again.py", None, "reviewer", 3, "unanswered"),
        ("resolved.py", 1, "reviewer", 1, "resolved"),
        ("questioned_note.py", 1, "reviewer", 2, "unanswered"),
        ("ghost.py", 1, "a deleted account", 1, "unanswered"),
    ]
    assert GITHUB_TOKEN not in threads[0].text
    assert threads[2].people == ("reviewer", author.login, "committer")
    assert threads[4].text == "Why this?"
    assert threads[4].url.endswith(f"/{remote.threads[5].comments[1].id}")

    monkeypatch.setenv("REVIEWHUB_GITHUB_URL", github.url)
    monkeypatch.setenv("REVIEWHUB_DATA_DIR", str(tmp_path / "command"))
    monkeypatch.setenv("REVIEWHUB_MACHINE_USERS", "CI-robot")
    monkeypatch.setenv("GITHUB_TOKEN", github.token)
    subject = pull_review.subject(f"{github.url}/acme/widgets/pull/1", tmp_path, Limits())
    assert command.threads_of(subject) == threads
    monkeypatch.delenv("GITHUB_TOKEN")
    assert command.threads_of(subject) is None

    del remote.threads[1:]
    remote.reply(author, "It is revoked.")
    assert [each.state for each in threads_of(read(repository).pulls.get())] == ["answered"]

import pytest

from reviewers import identity
from reviewhub.jobs.models import Job
from reviewhub.pipeline.sources import add_repository, parse
from reviewhub.pulls.models import Origin, Repository
from reviewhub.workflow.refusals import Invalid, NotAllowed
from tests.support.github import faults
from tests.support.github.syncing import add

pytestmark = pytest.mark.django_db


def refusal_of(text, **options):
    """The message, having checked that it is one line and that nothing was stored."""
    before = Repository.objects.count()
    with pytest.raises(Invalid) as refusal:
        add_repository(str(text), actor=Origin.COMMAND, **options)
    assert Repository.objects.count() == before
    assert "\n" not in str(refusal.value)
    return str(refusal.value)


@pytest.fixture
def project(git_repo):
    git_repo.commit({"README.md": "Hello\n"})
    return git_repo


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (" acme/widgets ", "github"),
        ("acme/widgets.git", "github"),
        ("github.example/acme/widgets", "github"),
        ("https://www.GitHub.example/acme/widgets/pull/7?w=1", "github"),
        ("git@github.example:acme/widgets.git", "git"),
        ("ssh://git@github.example/acme/widgets", "git"),
        ("https://git.example/group/acme/widgets.git", "git"),
        ("https://github.example.other.example/acme/widgets", "git"),
    ],
)
def test_what_a_person_types_is_understood(settings, text, kind):
    settings.GITHUB_URL = "https://github.example"  # parsing contacts nothing

    assert (parse(text).kind, parse(text).full_name) == (kind, "acme/widgets")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "Give owner/name"),
        ("file://", "Give owner/name"),
        ("acme/wid\0gets", "Give owner/name"),
        ("widgets", "is not a repository's name"),
        ("acme/widgets/more", "is not a repository's name"),
        ("--upload-pack=true", "is not a repository's name"),
        ("./no/such/folder", "There is no folder"),
        ("file:///no/such/folder", "There is no folder"),
        ("https://[broken/acme", "not a valid URL"),
        ("https://me:secret@git.example/acme/widgets", "Take the credentials out"),
        ("http://git.example/acme/widgets", "Give an https:// or ssh:// address"),
        ("git://git.example/acme/widgets", "Give an https:// or ssh:// address"),
        ("http://127.0.0.1:9/acme", "names no repository"),
    ],
)
def test_what_cannot_be_a_source_is_refused_unseen(text, advice):
    with pytest.raises(Invalid, match=advice):
        parse(text)


def test_adding_stores_githubs_own_spelling_and_asks_for_a_sync(anonymous_github):
    hosted = anonymous_github.create_repository("Acme/Widgets")

    repository = add("acme/widgets")

    assert (repository.full_name, repository.github_id) == ("Acme/Widgets", hosted.id)
    assert Job.objects.get().kind == "sync"


def test_an_old_name_leads_to_the_new_one(anonymous_github):
    anonymous_github.create_repository("acme/widgets").rename("acme/gadgets")

    assert add("acme/widgets").full_name == "acme/gadgets"


def test_adding_again_under_any_name_finds_what_is_there(anonymous_github):
    hosted = anonymous_github.create_repository("acme/widgets")
    repository = add(hosted)
    hosted.rename("acme/gadgets")

    assert add("ACME/widgets") == add(hosted.clone_url) == repository


def test_a_wrong_name_suggests_the_spelling_or_a_token(anonymous_github):
    anonymous_github.create_repository("acme/secret", private=True)

    assert refusal_of("acme/secret") == (
        "GitHub has no repository acme/secret. Check the spelling, or set GITHUB_TOKEN if it is private."
    )


@pytest.mark.parametrize(
    ("token", "advice"), [("expired", "GitHub rejected the token"), ("two words", "Copy it again")]
)
def test_a_bad_token_is_named_and_not_shown(anonymous_github, settings, token, advice):
    settings.GITHUB_TOKEN = token

    message = refusal_of(anonymous_github.create_repository().full_name)

    assert advice in message
    assert f"{token} " not in message


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (faults.hang_up, "Check the network"),
        (faults.html, "Check REVIEWHUB_GITHUB_URL"),
        (faults.replaced("full_name"), "Check REVIEWHUB_GITHUB_URL"),
        (faults.unavailable, "Try again later"),
    ],
)
def test_a_github_that_does_not_work_is_explained(anonymous_github, fault, advice):
    anonymous_github.inject(fault)

    assert advice in refusal_of(anonymous_github.create_repository().full_name)


def test_a_folder_is_named_after_its_origin(project):
    project.git("remote", "add", "origin", "git@git.example:acme/widgets.git")

    assert add(project.path).full_name == "acme/widgets"


def test_a_folder_is_one_source_however_it_is_spelled(project):
    assert add(project.path) == add(project.path / ".git") == add(f"file://{project.path}/")


def test_a_folder_that_is_no_repository_is_explained(tmp_path):
    assert "give the folder that holds .git" in refusal_of(tmp_path)


def test_a_file_is_explained(project):
    assert "is a file" in refusal_of(project.path / "README.md")


def test_a_repository_with_no_commit_is_explained(git_repo):
    assert "Make a first commit" in refusal_of(git_repo.path)


def test_a_url_that_needs_a_password_is_explained(other_site):
    assert "was not let into" in refusal_of(other_site.create_repository(private=True).clone_url)


def test_a_name_in_use_is_refused_and_another_can_be_given(project, other_site):
    url = other_site.create_repository("local/project").clone_url
    add(project.path)

    assert "Give this one another name" in refusal_of(url)
    assert add_repository(url, actor=Origin.COMMAND, name="acme/other").full_name == "acme/other"


def test_a_repository_on_github_cannot_be_given_another_name():
    assert "keeps its own name" in refusal_of("acme/widgets", name="acme/other")


def test_only_an_admin_may_add_a_source(project):
    with pytest.raises(NotAllowed):
        add_repository(str(project.path), actor=identity.for_handle("outsider"))

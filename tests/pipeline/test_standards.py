"""Which standards apply to a pull request, and what follows when they change."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewhub.analysis.standards import Choice
from reviewhub.pipeline import analyze
from reviewhub.pipeline.sources import add_repository
from reviewhub.pulls.models import Assignment, Event, Origin, StandardsChoice
from reviewhub.workflow.actions import standards
from reviewhub.workflow.refusals import Invalid, NotAllowed
from tests.support.github.syncing import follow, sync
from tests.support.jobs import run_jobs, run_one_job

FILE = ".reviewhub.toml"
RULE = "[rules.'team/{0}']\ntitle = 'No {0}'\nwhy = 'W'\nhow = 'H'\ntext = '{0}'\n"
NO_FOO, NO_BAR = RULE.format("foo"), RULE.format("bar")
NOTES = {"notes.txt": "foo\nbar\n"}
FIXED = {"notes.txt": "baz\n"}


def report_of(project, number=1):
    return project.api_of(None).get(f"/pulls/{number}").json()["report"]


def own_findings(pull):
    return sorted(pull.revision.findings.filter(rule__startswith="team/").values_list("rule", flat=True))


def commit_standards(project, text):
    project.git.commit({FILE: text})
    project.sync()


def choose(project, text):
    standards.choose(
        project.repository, actor=project.admin, choice=Choice("ours.toml", text) if text else None
    )


@pytest.fixture
def analyses_run(monkeypatch):
    """The names of the standards of each analysis. `meanwhile` holds things to do while one runs."""
    real = analyze.analyze

    class Log(list):
        meanwhile = []

    def spy(change, limits, rules):
        log.append(rules.name)
        while log.meanwhile:
            log.meanwhile.pop()()
        return real(change, limits, rules)

    log = Log()
    monkeypatch.setattr(analyze, "analyze", spy)
    return log


def test_an_admins_choice_beats_the_base_branchs_file_and_a_head_steers_nothing(project):
    assert own_findings(project.open(1, NOTES | {FILE: NO_BAR})) == []

    commit_standards(project, NO_FOO)
    assert own_findings(project.pull()) == ["team/foo"]
    assert own_findings(project.open(2, NOTES | {FILE: None})) == ["team/foo"]

    choose(project, NO_BAR)
    run_jobs()
    assert own_findings(project.pull(2)) == ["team/bar"]
    assert report_of(project)["validation"]["standards"] == "the file `ours.toml`, which an admin chose"

    choose(project, None)
    run_jobs()
    assert own_findings(project.pull(2)) == ["team/foo"]

    commit_standards(project, None)
    assert own_findings(project.pull(2)) == []


def test_each_base_branch_has_its_own_standards(db, anonymous_github, analyses_run):
    hosted = anonymous_github.create_repository()
    hosted.create_branch("release")
    hosted.commit({FILE: NO_FOO})
    hosted.open_pull(NOTES)
    hosted.open_pull(NOTES, base="release")
    repository = follow(hosted)
    assert [own_findings(pull) for pull in repository.pulls.order_by("number")] == [["team/foo"], []]
    assert len(analyses_run) == 2

    hosted.commit({FILE: NO_BAR}, branch="release")
    sync(repository)

    assert [own_findings(pull) for pull in repository.pulls.order_by("number")] == [
        ["team/foo"],
        ["team/bar"],
    ]
    assert len(analyses_run) == 3


@pytest.mark.parametrize(("valid", "applies"), [(NO_FOO, "last valid version"), (None, "default pack")])
def test_a_mistake_keeps_what_was_valid_and_is_shown_until_it_is_mended(project, valid, applies):
    if valid:
        commit_standards(project, valid)
    commit_standards(project, f"{NO_BAR}severty = 'P1'")
    pull, browser = project.open(1, NOTES), project.browser_of(None)
    pages = ["/acme/widgets/pulls", "/acme/widgets/rules", pull.get_absolute_url()]

    assert own_findings(pull) == ["team/foo"] * bool(valid)
    assert applies in (note := report_of(project)["validation"]["not_checked"][0])
    assert '`rules."team/bar".severty`' in note
    assert all("Did you mean <code>severity</code>?" in browser.get(page).text for page in pages)

    commit_standards(project, valid or "")

    assert not any("severty" in browser.get(page).text for page in pages)


def test_stored_standards_that_a_newer_version_refuses_give_way_to_the_default(project):
    StandardsChoice.objects.create(repository=project.repository, name="old.toml", text="retired_key = 1")

    assert project.open(1).is_analysed
    assert "can no longer be read" in report_of(project)["validation"]["not_checked"][0]


def test_only_a_real_change_analyses_again_and_only_what_is_open(project, analyses_run):
    commit_standards(project, NO_FOO)
    project.open(1, NOTES)
    project.open(2)
    project.merge(2)
    analyses_run.clear()

    commit_standards(project, f"# Tidied\n{NO_FOO}\n[workflow]\npatience_days = 3")
    choose(project, NO_FOO)
    run_jobs()
    assert analyses_run == []

    choose(project, NO_FOO + NO_BAR)
    project.sync()
    project.sync()
    assert analyses_run == ["ours.toml"]


def test_findings_and_dismissals_last_through_a_change(project):
    commit_standards(project, NO_FOO)
    fingerprint = project.open(1, NOTES).revision.findings.get().fingerprint
    project.api_of("reviewer").post(f"/pulls/1/findings/{fingerprint}/dismiss", reason="Meant")

    choose(project, NO_FOO + NO_BAR)
    assert "being analysed again" in project.browser_of(None).get("/acme/widgets/pull/1").text
    while run_one_job():
        assert fingerprint in [finding["fingerprint"] for finding in report_of(project)["findings"]]
    for text in (NO_BAR, NO_FOO + NO_BAR):
        choose(project, text)
        run_jobs()

    statuses = {finding["rule"]: finding["status"] for finding in report_of(project)["findings"]}
    assert statuses == {"team/foo": "dismissed", "team/bar": "new"}
    assert "being analysed again" not in project.browser_of(None).get("/acme/widgets/pull/1").text


def test_standards_that_change_during_an_analysis_are_caught_up_with(project, analyses_run):
    def change_and_adopt():
        choose(project, NO_BAR)
        run_jobs()

    analyses_run.meanwhile.append(change_and_adopt)

    assert own_findings(project.open(1, NOTES)) == ["team/bar"]
    assert analyses_run == ["default", "ours.toml"]


def test_an_analysis_that_cannot_be_repeated_does_not_pass_for_current(project, analyses_run):
    def break_down():
        raise analyze.JobFailed("No room.", is_permanent=True)

    project.open(1, NOTES)
    analyses_run.meanwhile.append(break_down)
    choose(project, NO_FOO)
    run_jobs()
    assert (project.pull().analysis, project.pull().revision.error) == ("failed", "No room.")

    project.sync()

    assert own_findings(project.pull()) == ["team/foo"]


@pytest.mark.parametrize(
    ("later", "push", "resolved"),
    [
        (f"{NO_FOO}severity = 'P0'", FIXED, ["team/foo"]),
        (f"{NO_FOO}enabled = false", {"a.txt": "A\n"}, []),
        (f"{NO_FOO}exclude = '*.txt'", {"a.txt": "A\n"}, []),
        (NO_FOO, {"notes.txt": "# @generated\nfoo\n"}, []),
        (NO_FOO, {"notes.txt": b"foo\0\n"}, []),
    ],
    ids=["mended", "switched off", "excluded", "generated", "binary"],
)
def test_a_finding_is_resolved_only_if_it_was_looked_for(project, later, push, resolved):
    commit_standards(project, NO_FOO)
    project.open(1, NOTES)
    assert own_findings(project.push(1, push)) == ["team/foo"] * ("a.txt" in push)

    commit_standards(project, later)

    assert own_findings(project.pull()) == []
    assert [finding["rule"] for finding in report_of(project)["resolved"]] == resolved


TAGGED = NO_FOO.replace("text = 'foo'", "title_needs = '^\\['")


def test_an_edited_title_is_analysed_again_and_a_comment_is_not(db, anonymous_github, analyses_run):
    hosted = anonymous_github.create_repository()
    hosted.commit({FILE: TAGGED})
    remote = hosted.open_pull(NOTES)
    repository = follow(hosted)
    remote.comment("bob")
    assert own_findings(sync(repository).pulls.get()) == ["team/foo"]

    remote.edit(title="[Docs] Add notes")

    assert own_findings(sync(repository).pulls.get()) == []
    assert len(analyses_run) == 2


def test_a_commit_message_is_no_description(project):
    commit_standards(project, TAGGED)

    assert own_findings(project.open(1, NOTES)) == []
    assert "`team/foo`" in " ".join(report_of(project)["validation"]["not_checked"])


def test_questions_and_commands_reach_the_page_and_the_api(project):
    commit_standards(project, "[checklists.all]\nquestions = 'Is <b>it</b> safe?'\ncommands = 'lint {files}'")

    page = project.browser_of(None).get(project.open(1, NOTES).get_absolute_url()).text

    assert report_of(project)["open_questions"] == ["Is <b>it</b> safe?"]
    assert report_of(project)["validation"]["commands"] == ["lint notes.txt"]
    assert "Is &lt;b&gt;it&lt;/b&gt; safe?" in page
    assert "lint notes.txt" in page


def test_the_workflow_table_sets_the_turn_rules(project):
    project.open(1, title="[Spike] Try it")
    project.open(2, days_ago=9)
    project.api_of("admin").post("/pulls/2/reviewers", handle="reviewer")
    for model in (Assignment, Event):
        model._base_manager.filter(pull__number=2).update(at=timezone.now() - timedelta(days=3))

    commit_standards(project, "[workflow]\ndraft_markers = 'SPIKE'\npatience_days = 2")
    assert project.pull(1).stage == "draft"
    assert "silent for 2 days" in project.pull(2).turns.get(pool="reviewers").reason

    commit_standards(project, None)
    assert project.pull(1).stage == "needs_reviewer"
    assert [turn.who for turn in project.pull(2).turns.all()] == ["reviewer"]


def test_areas_route_to_those_who_know_them_by_another_name(project):
    project.open(1)

    commit_standards(project, "[areas.Engine]\nspellings = 'Scheduler'\npaths = 'widgets/core.py'")

    pull = project.api_of(None).get("/pulls/1").json()
    assert pull["areas"] == ["Engine"]
    assert pull["suggestions"][0]["handle"] == "reviewer"


def test_the_vllm_pack_brings_its_areas_from_the_first_sync(db, anonymous_github):
    hosted = anonymous_github.create_repository()
    hosted.open_pull({"vllm/v1/core/queue.txt": "A\n"}).label("rocm")
    repository = add_repository(hosted.full_name, actor=Origin.COMMAND, choice=Choice("vllm"))

    pull = sync(repository).pulls.get()

    assert [match.area.name for match in pull.areas.all()] == ["ROCm", "Scheduler"]
    assert {"pr/title-tag", "pr/sign-off"} <= {finding.rule for finding in pull.revision.findings.all()}


def test_choosing_is_for_admins_refuses_mistakes_and_is_recorded_once(project):
    with pytest.raises(NotAllowed):
        standards.choose(project.repository, actor=project.person("committer"), choice=Choice("default"))
    with pytest.raises(Invalid, match=r"ours\.toml: `rule`"):
        choose(project, "rule = 1")
    for _ in range(2):
        standards.choose(project.repository, actor=Origin.COMMAND, choice=Choice("default"))

    assert project.repository.events.get(kind=Event.Kind.STANDARDS_CHOSEN).text == "the pack `default`"

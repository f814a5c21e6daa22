"""What became of each finding, and switching its rule off."""

import pytest
from django.utils import timezone

from reviewhub.analysis.report import Finding, FindingSource, Severity
from reviewhub.analysis.standards import load_pack, parse_standards
from reviewhub.pipeline.standards import adopt
from reviewhub.pulls import analyses, outside, uploads, work
from reviewhub.pulls.masking import masked
from reviewhub.pulls.models import Analysis, Fate, FindingOutcome, PullRequest
from reviewhub.pulls.standards import in_force
from reviewhub.workflow.actions import accounts, findings, rule_switches
from reviewhub.workflow.refusals import Missing, NotAllowed
from reviewhub.workflow.staging import restage
from tests.support.credentials import PASSWORD
from tests.support.github.syncing import follow
from tests.support.jobs import run_jobs
from tests.support.pushing import ASSERT, EVAL, checked, constants, unsafe
from tests.support.stored import StoredRepository, person

LINT = "lint:R1"


def fates(pull, *rules):
    return [outcome.fate for rule in rules for outcome in pull.outcomes.filter(rule=rule)]


def test_a_finding_counts_once_and_only_a_rule_that_ran_can_call_it_fixed(project):
    repository, admin = project.repository, project.admin
    project.git.commit({".reviewhub.toml": 'extends = "default"'})
    pull = project.open(1, {"widgets/size.py": checked(), "widgets/parse.py": unsafe()})
    assert fates(pull, ASSERT, EVAL) == [Fate.OPEN, Fate.OPEN]

    project.push(1, {"widgets/parse.py": unsafe("float")})
    assert fates(pull, ASSERT, EVAL) == [Fate.OPEN, Fate.FIXED]

    for rule in (ASSERT, EVAL):
        rule_switches.switch_off(repository, actor=admin, rule=rule)
    run_jobs()
    assert fates(pull, ASSERT, EVAL) == [Fate.DROPPED, Fate.FIXED]
    assert ASSERT not in [each.rule for each in analyses.current_findings(project.pull())]

    rule_switches.switch_on(repository, actor=admin, rule=ASSERT)
    run_jobs()
    project.push(1, {"widgets/limits.py": constants(2)})
    project.merge(1)
    assert fates(pull, ASSERT, EVAL) == [Fate.MERGED, Fate.FIXED]


def test_an_edit_of_the_description_can_fix_a_finding(db, anonymous_github):
    hosted = anonymous_github.create_repository()
    wants_a_plan = 'title = "No plan"\nwhy = "Why"\nhow = "How"\ndescription_needs = "Test plan"'
    hosted.commit({".reviewhub.toml": f'[rules."team/plan"]\n{wants_a_plan}'})
    hosted.open_pull({"a.txt": "a\n"})
    pull = follow(hosted).pulls.get()
    assert fates(pull, "team/plan") == [Fate.OPEN]

    PullRequest.objects.update(body="Test plan: none")
    work.request_analysis(pull)
    run_jobs()

    assert fates(pull, "team/plan") == [Fate.FIXED]


@pytest.fixture
def site(db):
    return StoredRepository()


@pytest.fixture
def admin(db):
    return accounts.account_for("admin", make_admin=True)


@pytest.fixture
def linted(site):
    """A pull request with one finding of a tool's."""
    pull = site.open(1)
    current = in_force(site.repository, "main").standards.fingerprint
    pull.revisions.update(analysed_at=timezone.now(), standards_fingerprint=current)
    lint(pull, f"Holds {PASSWORD}")
    return site.pull(1)


def lint(pull, *titles):
    words = {"what": "", "why": "", "how": "", "source": FindingSource.TOOL, "source_name": "lint"}
    found = [
        Finding(fingerprint="f1", rule=LINT, severity=Severity.P2, title=title, places=(), **words)
        for title in titles
    ]
    outside.store_run(pull, pull.revision, FindingSource.TOOL, "lint", found, note="Ran.", is_complete=True)


def test_a_restored_dismissal_is_no_dismissal_and_one_that_stands_outlasts_the_finding(linted):
    ruling = {"actor": person("reviewer"), "fingerprint": "f1"}
    findings.dismiss(linted.pk, reason="Meant", **ruling)
    assert linted.outcomes.get().dismissal.reason == "Meant"

    findings.restore(linted.pk, **ruling)
    assert fates(linted, LINT) == [Fate.OPEN]

    findings.dismiss(linted.pk, reason="Meant after all", **ruling)
    lint(linted)
    assert fates(linted, LINT) == [Fate.DISMISSED]


def test_the_silence_of_a_second_run_fixes_nothing(linted):
    lint(linted)

    assert fates(linted, LINT) == [Fate.DROPPED]


def test_an_unsettled_finding_follows_its_pull_request(linted):
    def fate_when(state, analysis=Analysis.DONE):
        linted.state, linted.analysis = state, analysis
        restage(linted)
        return linted.outcomes.get().fate

    assert [fate_when("closed"), fate_when("open"), fate_when("merged")] == [
        Fate.ENDED,
        Fate.OPEN,
        Fate.MERGED,
    ]
    assert [fate_when("open"), fate_when("merged", Analysis.PENDING)] == [Fate.OPEN, Fate.ENDED]


def test_an_outcome_outlives_its_analysis_but_not_a_secret_or_the_removal_of_its_tool(linted):
    linted.revision.findings.all().delete()
    assert PASSWORD in linted.outcomes.get().title

    masked(linted, f'password = "{PASSWORD}"')
    assert PASSWORD not in linted.outcomes.get().title

    uploads.remove(linted, "lint")
    assert not FindingOutcome.objects.exists()


def test_a_tools_rule_is_hidden_while_it_is_off(site, admin, linted):
    def shown_after(switch):
        switch(site.repository, actor=admin, rule=LINT)
        adopt(site.repository.pk)
        pull = site.pull(1)
        report = analyses.load_report(pull, analyses.current_findings(pull))
        is_told = any("switched it off" in note for note in report.validation.outside)
        return len(report.findings), pull.p2, is_told, fates(pull, LINT)

    assert shown_after(rule_switches.switch_off) == (0, 0, True, [Fate.HIDDEN])
    assert shown_after(rule_switches.switch_on) == (1, 1, False, [Fate.OPEN])


def test_only_an_admin_switches_a_known_rule_and_a_repeat_is_logged_once(site, admin):
    with pytest.raises(NotAllowed):
        rule_switches.switch_off(site.repository, actor=person("committer"), rule=ASSERT)
    with pytest.raises(Missing):
        rule_switches.switch_off(site.repository, actor=admin, rule="no/such")
    for switch in 2 * [rule_switches.switch_off] + 2 * [rule_switches.switch_on]:
        switch(site.repository, actor=admin, rule=ASSERT)

    logged = site.repository.events.filter(actor=admin).values_list("text", flat=True)
    assert list(logged) == [f"Rule `{ASSERT}`: on → off", f"Rule `{ASSERT}`: off → on"]


def test_writing_a_switch_into_the_standards_needs_no_new_analysis():
    switched, written = (
        load_pack("default", frozenset([ASSERT])),
        parse_standards(f'rules."{ASSERT}" = "off"'),
    )

    assert switched.fingerprint == written.fingerprint != load_pack("default").fingerprint

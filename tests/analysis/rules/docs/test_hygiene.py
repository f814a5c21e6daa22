"""The rules on what does not belong in public docs."""

import pytest

from reviewhub.analysis.standards import load_pack

NOTES = {
    "docs/experiment-ledger": "## 2031-03-04 long context\n\n- Status: done\n- Run root: `out/17`\n",
    "docs/internal-notes": "# Branch review: new sampler\n",
    "docs/gpu-occupancy": "Cards 2 and 3 were\nbusy, so we took another.\n",
    "docs/tmp-launcher": "You should start with `scripts/tmp/sweep.sh`.\n",
    "docs/worktree-details": "Measured on `abc1234` with some\nuncommitted changes.\n",
    "docs/agent-instructions": "Ask Codex to follow the [skill](https://example.com/skills/a/SKILL.md).\n",
}
NEAR_MISSES = """\
## 2031-03-04 Release 1.2

The scheduler is fairer.

## Code review

Make sure that GPU 0 is idle, and that the work tree is clean.

The tool stops if the checkout had uncommitted changes.

The release script refuses to run with uncommitted changes.

Do not link `scripts/tmp` or a SKILL.md from here. Never write:

- which GPUs were busy
- notes to self

Lantern can serve a model to coding agents.
"""


@pytest.fixture
def fired(review):
    def fired(before, after):
        report = review(before, after, standards=load_pack("ml-research"))
        return {finding.rule: finding.places[0].path for finding in report.findings}

    return fired


def test_each_rule_fires_on_its_own_kind_of_note(fired):
    assert fired({}, {f"{rule}.md": text for rule, text in NOTES.items()}) == {
        rule: f"{rule}.md" for rule in NOTES
    }


def test_they_know_other_phrasings(fired):
    others = {
        "docs/experiment-ledger": "| Date | Run | Result |\n| - | - | - |\n| 2031-05-01 | exp12 | OOM |\n",
        "docs/internal-notes": "INTERNAL ONLY, do not share.\n",
        "docs/gpu-occupancy": "Cards 0 and 1 are taken by a training run.\n",
        "docs/worktree-details": "The figures come from my local branch.\n",
        "docs/agent-instructions": "AI agents must not edit the configs.\n",
    }

    assert fired({}, {f"{rule}.md": text for rule, text in others.items()}).keys() == others.keys()


def test_they_stay_quiet_on_prerequisites_and_on_text_that_forbids_them(fired):
    assert fired({}, {"docs/guide.md": NEAR_MISSES}) == {}


def test_they_stay_quiet_in_the_places_meant_for_agents(fired):
    notes = "\n".join(NOTES.values())

    assert fired({}, dict.fromkeys(["AGENTS.md", ".agents/a.md", "skills/a/SKILL.md"], notes)) == {}


def test_they_stay_quiet_on_notes_that_only_move(fired):
    notes, manual = "\n".join(NOTES.values()), "Read on.\n" * 200

    assert fired({"a.md": manual + notes}, {"a.md": manual, "b.md": notes}) == {}

from reviewhub.analysis.change import Description

RULE = "bench/untrusted-claim"

CLAIM = "Decoding is 2.3x faster.\n"
EVIDENCE = """
Baseline: main. Greedy, batch size 8, on Llama 8B; all 500 samples succeeded. See `results.json`.

    python bench.py --size 8
"""


def test_names_what_a_description_leaves_out(check):
    body = "Reduces latency by 30% against the baseline, with batch size 8 on Llama 8B."

    (finding,) = check({}, {}, description=Description("Faster decoding", body))

    assert finding.what == (
        "The description claims `Reduces latency by 30%`, but gives no "
        "policy, command, sample status or outputs."
    )


def test_fires_on_a_new_claim_in_the_docs(places):
    assert places({}, {"README.md": f"# Lantern\n\n{CLAIM}"}) == ["README.md:3"]


def test_stays_quiet_on_backed_claims_goals_and_other_numbers(check):
    after = {"a.md": CLAIM + EVIDENCE, "b.md": "It should be 2x faster.\n\nUse 4x GPUs at 90% memory.\n"}

    assert check({}, after, description=Description("Fix", CLAIM + EVIDENCE)) == ()

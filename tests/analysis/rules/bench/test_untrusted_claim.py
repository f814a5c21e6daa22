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
    claims = [CLAIM, "Latency: 120 ms -> 80 ms.\n", "We reach 87.5% accuracy.\n", "It is twice as fast.\n"]

    assert places({}, {"README.md": "\n".join(claims)}) == [f"README.md:{line}" for line in (1, 3, 5, 7)]


def test_stays_quiet_on_backed_claims_goals_and_other_numbers(check):
    after = {"a.md": CLAIM + EVIDENCE, "b.md": "It should be 2x faster.\n\nUse 4x GPUs at 90% memory.\n"}

    assert check({}, after, description=Description("Fix", CLAIM + EVIDENCE)) == ()

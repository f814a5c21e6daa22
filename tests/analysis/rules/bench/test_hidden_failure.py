from reviewhub.analysis.standards import load_pack

RULE = "bench/hidden-failure"


def scoring(*handler, caught="Exception", guarded="score = judge(sample)"):
    body = "".join(f"        {statement}\n" for statement in handler)
    return f"for sample in samples:\n    try:\n        {guarded}\n    except {caught}:\n{body}"


def test_fires_on_a_silent_skip_a_default_and_a_made_up_score(places):
    after = {
        "benchmarks/default.py": scoring("answer = None"),
        "benchmarks/narrow.py": scoring("print('oh')", "continue", caught="MemoryError"),
        "benchmarks/run.sh": "set -e\ncd out\n\npython score.py --task a || true\n",
        "benchmarks/skip.py": scoring("continue"),
        "eval/score.py": scoring("print(problem)", "score = 0.0", caught="ValueError as problem"),
    }

    assert sorted(places({}, after)) == [f"{path}:4" for path in after]


def test_takes_the_place_of_the_general_rule(review):
    report = review({}, {"benchmarks/a.py": scoring("continue")}, standards=load_pack("ml-research"))

    assert {finding.rule for finding in report.findings} == {RULE, "code/undefined-name"}


def test_stays_quiet_on_failures_that_are_recorded_or_do_not_matter(places):
    after = {
        "benchmarks/status.py": scoring("score = 0", "status = 'metric_failed'"),
        "benchmarks/later.py": scoring("last = problem", caught="BaseException as problem"),
        "benchmarks/other_way.py": scoring("verdict = slow_judge(sample)"),
        "benchmarks/poll.py": scoring("pass", guarded="requests.get(url); break") + "    time.sleep(1)\n",
        "flags/evaluator.py": scoring("on = False", guarded="on = flag.matches(user)"),
        "benchmarks/raises.py": scoring("raise"),
        "benchmarks/machine.py": scoring("commit = None", guarded="commit = run(['git', 'describe'])"),
        "benchmarks/cleanup.py": scoring("pass", guarded="engine.shutdown()"),
        "library/medieval.py": scoring("continue"),
    }

    assert places({}, after) == []

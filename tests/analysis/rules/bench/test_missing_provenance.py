RULE = "bench/missing-provenance"

MEASURES = "start = time.perf_counter()\n"
SAVES = "json.dump(results, file)\n"


def test_one_finding_for_a_file_that_saves_bare_results(places):
    text = f"{MEASURES}{SAVES}out.write_text(json.dumps(results))\n"

    after = {"benchmarks/a.py": text, "eval/b.py": "table({'accuracy': right / total}).to_csv(out)\n"}

    assert sorted(places({}, after)) == ["benchmarks/a.py:2", "eval/b.py:1"]


def test_stays_quiet_on_recorded_runs_converters_and_old_files(places):
    before = {"benchmarks/old.py": MEASURES + SAVES}
    after = {
        "benchmarks/old.py": MEASURES + SAVES.replace("results", "totals"),
        "benchmarks/recorded.py": f"{MEASURES}results['argv'] = sys.argv\n{SAVES}",
        "benchmarks/helper.py": f"{MEASURES}write_manifest(folder)\n{SAVES}",
        "benchmarks/convert.py": SAVES,
        "library/cache.py": MEASURES + SAVES,
    }

    assert places(before, after) == []

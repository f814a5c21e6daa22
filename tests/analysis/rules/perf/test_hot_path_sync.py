from reviewhub.analysis.standards import load_pack

RULE = "perf/hot-path-sync"


def step(*statements, name="forward"):
    return f"def {name}(x):\n" + "".join(f"    {statement}\n" for statement in statements)


def test_fires_on_each_way_to_wait_for_the_device(places):
    text = step("x.max().item()", "x.tolist()", "x.to('cpu')", "torch.cuda.synchronize()", "x.cpu().numpy()")

    text += "    n = int(x.max())\n    if x.any(): n = int(max(n, 1))\n"

    assert places({}, {"a.py": text}) == [f"a.py:{line}" for line in range(2, 9)]


def test_looks_only_at_the_hot_paths(review):
    after = {"app/layers/a.py": step("x.item()"), "app/server.py": step("x.item()")}

    report = review({}, after, standards=load_pack("ml-research"))

    assert [finding.places[0].path for finding in report.findings] == ["app/layers/a.py"]


def test_stays_quiet_on_host_tensors_and_rare_paths(places):
    after = {
        "named.py": step("self.lengths_cpu.max().item()"),
        "made.py": step("sizes = np.zeros(3)", "sizes.tolist()"),
        "result.py": step("return token_ids.tolist()"),
        "async.py": step("x.to('cpu', non_blocking=True)"),
        "debug.py": step("if self.debug:", "    x.item()"),
        "error.py": step("if bad:", "    raise ValueError(x.tolist())"),
        "loading.py": step("x.cpu()", name="load_weights"),
    }

    assert places({}, after) == []

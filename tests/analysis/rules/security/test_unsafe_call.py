RULE = "security/unsafe-call"


def test_fires_on_each_way_to_run_code_from_data(places):
    calls = [
        "eval(data)",
        "unpack(data)",
        "yaml.load(data, Loader=yaml.Loader)",
        "os.system(f'rm {data}')",
        "subprocess.run(data, shell=True)",
        "subprocess.run(['bash', '-c', data])",
        "np.load(data, allow_pickle=True)",
        "torch.load(data, weights_only=False)",
    ]
    text = "import numpy as np\nfrom pickle import loads as unpack\n" + "\n".join(calls)

    assert places({}, {"a.py": text}) == [f"a.py:{line}" for line in range(3, 11)]


def test_is_milder_outside_library_code_and_where_the_version_decides(check):
    after = {"a.py": "eval(data)\n", "b.py": "torch.load(path)\n", "scripts/c.py": "exec(data)\n"}

    assert [finding.severity for finding in check({}, after)] == ["P1", "P2", "P2"]


def test_stays_quiet_on_safe_forms(places):
    calls = [
        "model.eval()",
        "eval('1 + 1')",
        "torch.load(data, weights_only=True)",
        "yaml.load(data, yaml.SafeLoader)",
        "yaml.safe_load(data)",
        "subprocess.run(['ls', data])",
        "os.system(f'rm {shlex.quote(data)}')",
        "command = 'ls'\nsubprocess.run(command, shell=True)",
        "pickle.loads(pickle.dumps(data))",
    ]
    after = {
        "a.py": "\n".join(calls),
        "own.py": "def eval(model): ...\neval(model)\n",
        "tests/test_a.py": "eval(data)\n",
    }

    assert places({}, after) == []


def test_trusts_the_default_of_a_recent_pytorch(places):
    after = {"a.py": "torch.load(path)\ntorch.load(path, weights_only=False)\n"}

    assert places({"requirements.txt": "torch>=2.10\n"}, after) == ["a.py:2"]


def test_a_constant_of_the_module_is_a_literal(places):
    uses = "def f():\n    os.system(SETUP)\n    os.system(f'{SETUP} -v')\n"
    after = {
        "fixed.py": f"SETUP = 'make'\n{uses}",
        "grown.py": f"SETUP = 'make'; SETUP += target\n{uses}",
        "read.py": f"SETUP = input()\n{uses}",
    }

    assert places({}, after) == ["grown.py:3", "grown.py:4", "read.py:3", "read.py:4"]


def test_stays_quiet_only_where_the_caller_has_opted_in(places):
    bodies = {
        "under": "if allow_pickle:\n        return pickle.loads(data)",
        "after": "if not allow_pickle:\n        raise Refused\n    return pickle.loads(data)",
        "otherwise": "if allow_pickle:\n        pass\n    else:\n        return pickle.loads(data)",
        "warned": "if not allow_pickle:\n        warn()\n    return pickle.loads(data)",
    }
    after = {f"{name}.py": f"def f(data, allow_pickle):\n    {body}\n" for name, body in bodies.items()}

    assert places({}, after) == ["otherwise.py:5", "warned.py:4"]


def test_a_script_may_have_a_helper_that_runs_whole_commands(places):
    text = "def run(command):\n    os.system(command)\n    os.system(f'sudo {command}')\n"

    assert places({}, {"app.py": text, "scripts/a.py": text}) == ["app.py:2", "app.py:3", "scripts/a.py:3"]


def test_a_package_that_trusts_its_files_may_load_one_more_but_nothing_else(places):
    load = "torch.load({}, weights_only=False)\n".format
    before = {
        "trusting/old.py": load("path") * 3 + "eval(text)\n" * 3,
        "careful/old.py": load("path") * 3 + "torch.load(path, weights_only=True)\n" * 3,
        "default/old.py": "torch.load(path)\n" * 3,
    }
    after = {f"{package}/sub/new.py": load("state") for package in ("trusting", "careful", "default")}
    after["trusting/wire.py"] = f"def f(data):\n    held = io.BytesIO(data)\n    {load('held')}eval(data)\n"

    assert places(before, after) == [
        "careful/sub/new.py:1",
        "default/sub/new.py:1",
        "trusting/wire.py:3",
        "trusting/wire.py:4",
    ]


def test_a_load_that_splits_in_two_is_old_and_the_new_ones_of_a_file_are_one_finding(check):
    before = "def read(path):\n    return torch.load(path)\n"
    split = "def read(at):\n    if zipped:\n        return torch.load(unzip(at))\n    return torch.load(at)\n"
    new = "def a(one):\n    torch.load(one)\ndef b(two):\n    torch.load(two)\n"

    (finding,) = check({"a.py": before}, {"a.py": split + new})

    assert [place.line for place in finding.places] == [6, 8]

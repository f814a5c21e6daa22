RULE = "code/debug-leftover"


def test_fires_on_a_debugger_anywhere_and_a_print_in_a_library(places):
    after = {
        "lib/a.py": "def step():\n    print('here')\n",
        "scripts/b.py": "from pdb import set_trace as stop\nstop()\n",
        "tests/test_c.py": "breakpoint()\n",
    }

    assert places({}, after) == ["lib/a.py:2", "scripts/b.py:2", "tests/test_c.py:1"]


def test_stays_quiet_on_output_that_is_meant(places):
    after = {
        "examples/a.py": "print('done')\n",
        "lib/cli/serve.py": "print('done')\n",
        "lib/program.py": "import argparse\nprint('done')\n",
        "lib/named.py": "def show_table():\n    print('a')\n",
        "lib/stream.py": "def step(out):\n    print('a', file=out)\n",
        "lib/flag.py": "def step(verbose):\n    if verbose:\n        print('a')\n",
        "lib/early.py": "def step():\n    if not DEBUG:\n        return\n    breakpoint()\n",
        "lib/quoted.py": "HELP = 'call breakpoint() or print(x)'\n",
    }

    assert places({}, after) == []


def test_an_environment_variable_may_switch_a_print_but_a_rank_or_a_mode_is_no_switch(places):
    guards = {
        "direct": ("0", "os.getenv('TIMINGS') == '1'"),
        "interval": ("int(\n    os.environ.get('EVERY', 0))", "value > 0"),
        "copied": ("os.getenv('TIMINGS')\nwanted = value", "wanted"),
        "mode": ("os.environ['BACKEND']", "value == 'cuda'"),
        "rank": ("int(os.environ['LOCAL_RANK'])", "value == 0"),
    }
    after = {
        f"lib/{name}.py": f"value = {value}\nif {condition}:\n    print(took)\n"
        for name, (value, condition) in guards.items()
    }

    assert places({}, after) == ["lib/mode.py:3", "lib/rank.py:3"]


def test_where_messages_are_printed_by_habit_only_traces_are_news(places):
    habit, message = "print('Saved the model')\n" * 3, "print(f'Loading {name}')\n"
    logs = "logger.info('Ready')\n"
    traces = "print(keys)\nprint('[DEBUG] in the loop')\nprint(f'shape: {shape}')\nprint('=' * 9)\n"
    before = {"talks/old.py": habit, "once/old.py": "print('Saved it')\n", "mixed/old.py": logs + habit}
    after = {
        "talks/old.py": habit + message,
        "talks/new.py": message + traces,
        "talks/with_a_channel.py": logs + message,
        "once/new.py": message,
        "mixed/old.py": logs + habit + message,
    }

    assert places(before, after) == [
        "mixed/old.py:5",
        "once/new.py:1",
        *(f"talks/new.py:{line}" for line in range(2, 6)),
        "talks/with_a_channel.py:2",
    ]


def test_the_prints_of_a_file_are_one_finding_and_a_debugger_is_another(check):
    text = "def a():\n    print(1)\ndef b():\n    print(2)\n    breakpoint()\n"

    findings = check({}, {"lib/a.py": text})

    assert [[place.line for place in finding.places] for finding in findings] == [[2, 4], [5]]

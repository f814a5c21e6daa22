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

RULE = "bench/unbounded-retry"


def test_fires_on_waiting_and_retrying_in_python_and_shell(places):
    after = {
        "benchmarks/retry.py": "while True:\n    try: ask(); break\n    except OSError: pass\n",
        "benchmarks/wait.py": "while not ready():\n    time.sleep(1)\n",
        "run.sh": "start\nuntil curl -s localhost > /dev/null; do\n  sleep 5\ndone\n",
    }

    assert places({}, after) == ["benchmarks/retry.py:1", "benchmarks/wait.py:1", "run.sh:2"]


def test_stays_quiet_on_bounded_loops_and_monitors(places):
    after = {
        "benchmarks/deadline.py": "while not ready():\n    assert now() < deadline\n    time.sleep(1)\n",
        "benchmarks/counted.py": "while n < 5:\n    time.sleep(1)\n",
        "benchmarks/monitor.py": "while True:\n    sample()\n    time.sleep(1)\n",
        "benchmarks/child.py": "while child.poll() is None:\n    time.sleep(1)\n",
        "library/server.py": "while not ready():\n    time.sleep(1)\n",
        "timed.sh": "until ready; do\n  ((SECONDS > 60)) && exit 1\n  sleep 1\ndone\n",
        "input.sh": "while read -r line; do sleep 1; done\n",
    }

    assert places({}, after) == []

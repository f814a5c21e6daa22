RULE = "style/import-order"

MIXED = "import torch\nimport os\n"


def test_one_finding_for_the_whole_change(check):
    (finding,) = check({}, {"a.py": MIXED, "b.py": '"""Doc."""\nfrom . import a\n\nfrom typing import Any\n'})

    assert [(place.path, place.line) for place in finding.places] == [("a.py", 2), ("b.py", 4)]


def test_stays_quiet_on_old_disorder_and_imports_kept_apart(places):
    after = {
        "old.py": f"{MIXED}import sys\n",
        "unsorted.py": "from __future__ import annotations\nimport sys\nimport os\nimport torch\n",
        "apart.py": "import gevent\ngevent.patch()\nimport socket\n",
        "local.py": "import torch\ndef f():\n    import os\n",
    }

    assert places({"old.py": MIXED}, after) == []

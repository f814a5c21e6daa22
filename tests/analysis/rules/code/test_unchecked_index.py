RULE = "code/unchecked-index"


def test_fires_on_a_fixed_or_given_position(check):
    text = "def pick(stages, sources: list[int]):\n    stage_id = sources[0]\n    return stages[stage_id]\n"

    (finding,) = check({}, {"a.py": text})

    assert "`pick` reads `sources[0]`" in finding.what
    assert [place.line for place in finding.places] == [2, 3]


def test_a_check_after_the_use_is_too_late(places):
    assert places({}, {"a.py": "def f(items):\n    a = items[-1]\n    if items:\n        g(a)\n"}) == [
        "a.py:2"
    ]


def test_stays_quiet_on_guarded_uses_and_other_containers(places):
    after = {
        "tested.py": "def f(items):\n    if not items:\n        return\n    return items[0]\n",
        "inline.py": "def f(items):\n    return items[0] if items else None\n",
        "ranged.py": "def f(items, index):\n    check_range(index)\n    return items[index]\n",
        "caught.py": "def f(items):\n    try: return items[0]\n    except IndexError: pass\n",
        "loop.py": "def f(items, order):\n    for index in order:\n        g(items[index])\n",
        "tensor.py": "def f(data: Tensor, raw):\n    return data[0], raw[0], raw.shape\n",
        "mapping.py": "def f(table: dict, user_id):\n    return table[user_id]\n",
        "tuple.py": "def f(items: tuple[int, int], start=(0, 0)):\n    return items[0], start[1]\n",
        "slice.py": "def f(items):\n    return items[1:]\n",
        "app/engine/inner/a.py": "def f(items):\n    return items[0]\n",
        "private.py": "def _f(items):\n    return items[0]\n",
    }

    assert places({}, after) == []

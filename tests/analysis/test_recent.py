from reviewhub.analysis.recent import MOST_ENTRIES, Recent


def test_a_full_cache_drops_what_was_used_longest_ago():
    cache = Recent(capacity=10)
    cache.put("a", "A", weight=4)
    cache.put("b", "B", weight=4)
    cache.get("a")
    cache.put("c", "C", weight=4)

    assert [cache.get(key) for key in "abc"] == ["A", None, "C"]


def test_entries_that_weigh_nothing_do_not_pile_up():
    recent = Recent(capacity=10)

    for number in range(MOST_ENTRIES + 1):
        recent.put(str(number), number, weight=0)

    assert (recent.get("0"), recent.get("1")) == (None, 1)


def test_once_cleared_it_has_all_its_room_again():
    recent = Recent(capacity=10)
    recent.put("old", 1, weight=10)

    recent.clear()
    recent.put("a", 2, weight=5)
    recent.put("b", 3, weight=5)

    assert [recent.get(key) for key in ("old", "a", "b")] == [None, 2, 3]

from reviewhub.analysis.recent import Recent


def test_a_full_cache_drops_what_was_used_longest_ago():
    cache = Recent(capacity=10)
    cache.put("a", "A", weight=4)
    cache.put("b", "B", weight=4)
    cache.get("a")
    cache.put("c", "C", weight=4)

    assert [cache.get(key) for key in "abc"] == ["A", None, "C"]

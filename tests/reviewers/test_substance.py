# ruff: noqa: RUF001  The samples are in many scripts.

import pytest

from reviewers.substance import is_remark, remarks_on_code

NODS = [
    "",
    "LGTM",
    "lgtm lgtm lgtm lgtm",
    "Looks good to me, thanks!",
    "LGTM, thanks for fixing the flaky scheduler test!",
    "Thank you so much for tracking down the deadlock.",
    "Nice work, approved once CI is green. Ship it!",
    "I'm happy with this, no further comments from my side.",
    "👍 🎉 :shipit: :white_check_mark: :rocket:",
    "LGTM as long as tests pass",
    "LGTM. Enabling auto-merge",
    "Stamping to unblock",
    "+1",
    "/lgtm\n/approve no-issue\n/retest flaky gpu suite",
    "> This leaks the lock when the queue is empty.\n\nAgreed",
    "@alice @bob-smith @acme/kernel-team PTAL",
    "https://example.org/some/long/path [the design doc](https://example.org) ![a cat dancing](x.gif)",
    '<img src="x.gif" alt="a cat dancing"> <!-- hidden words that pad the review -->',
    "asdf asdf asdf asdf",
    "#123 #456 789 a b c d",
    "\N{FULLWIDTH LATIN CAPITAL LETTER L}GTM looks great",
    "看起来不错，谢谢！",
    "没问题，可以合并了",
    "感谢修复这个内存泄漏",
    "良さそうです。ありがとうございます",
    "Sieht gut aus, vielen Dank!",
    "धन्यवाद",
]
REMARKS = [
    "This leaks the lock.",
    "Missing null check",
    "Please add a test",
    "LGTM, but the timeout should be configurable.",
    "Thanks for the fix but it breaks streaming mode",
    "> LGTM\nNot quite: eviction runs twice.",
    "/src/core.py opens the socket twice",
    "@alice why does `evict()` skip pinned blocks?",
    "这里会死锁",
    "谢谢，但是这里需要加锁",
    "ここでロックを解放していません",
    "여기에서 잠금을 해제하지 않습니다",
    "Здесь не освобождается блокировка",
    "यहाँ लॉक छूट जाता है",
]


@pytest.mark.parametrize("text", NODS)
def test_a_nod_is_no_remark(text):
    assert not is_remark(text)


@pytest.mark.parametrize("text", REMARKS)
def test_a_remark_in_any_language(text):
    assert is_remark(text)


def test_a_word_is_enough_to_start_a_thread_and_not_for_a_reply():
    assert remarks_on_code(["LGTM", "typo"], [])
    assert remarks_on_code(["```suggestion\n\n```"], [])
    assert remarks_on_code([], ["That would break streaming."])
    assert not remarks_on_code(["Nice! 👍"], ["typo", "Done."])


def test_the_longest_text_of_mere_marks_is_no_remark():
    for unit in ("[", "[a](", "<a", ":a", "thanks ", " ", "<!--", "@", "\n "):
        assert not is_remark(unit * (65_000 // len(unit)))

from reviewers.areas import Subject
from reviewers.models import Area
from reviewers.proposals import PastChange, propose

AREAS = [Area(name="Kernels", slug="kernels"), Area(name="Serving", slug="serving", paths=["shop/api/"])]


def changes(count, *paths, title="Tidy", is_review=True):
    return [PastChange(f"#{number}", Subject(title, paths), is_review) for number in range(count)]


def proposed(*histories, unwanted=()):
    history = [change for each in histories for change in each]
    return [(each.name, each.folder) for each in propose(history, AREAS, unwanted=unwanted)]


def test_a_review_weighs_more_than_a_change_that_they_wrote():
    wrote, reviewed = changes(5, "shop/api/a.py", is_review=False), changes(3, "a.cu", title="Fuse kernels")

    assert proposed(wrote, reviewed) == [("Kernels", ""), ("Serving", "")]
    assert proposed(wrote[:3], reviewed[:1]) == []


def test_a_sliver_of_a_long_history_is_no_area():
    assert proposed(changes(60, "shop/api/a.py"), changes(3, "kernels/a.cu")) == [("Serving", "")]


def test_a_folder_that_no_area_covers_is_proposed_by_its_name():
    history = changes(4, "shop/core/job_queue/a.py", "tests/core/job_queue/test_a.py")

    assert proposed(history, changes(3, "shop/api/a.py"), changes(3, "shop/utils/a.py")) == [
        ("Job queue", "shop/core/job_queue/"),
        ("Serving", ""),
    ]


def test_an_outer_folder_needs_work_of_its_own_and_the_top_one_never_has_enough():
    inner, scattered = changes(4, "shop/billing/tax/a.py"), changes(5, "shop/a.py")

    assert proposed(inner, scattered, changes(1, "shop/billing/a.py")) == [("Tax", "shop/billing/tax/")]
    assert [name for name, _ in proposed(inner, changes(3, "shop/billing/a.py"))] == ["Billing", "Tax"]


def test_what_is_unwanted_stays_away_in_any_spelling():
    history = changes(3, "kernels/a.cu") + changes(3, "shop/job_queue/a.py")

    assert proposed(history, unwanted=["kernel", "JobQueues"]) == []

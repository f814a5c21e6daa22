import pytest

from reviewhub.jobs.models import Job
from reviewhub.pipeline import access
from tests.support.project import BROKEN_IMPORT
from tests.support.repos import DAMAGES, damage


@pytest.mark.logs_errors  # A rule may meet the damage first.
@pytest.mark.parametrize("how", DAMAGES)
def test_a_damaged_mirror_is_fetched_anew(bare_project, how):
    bare_project.open(1)
    damage(access.mirror_of(bare_project.repository).repo.path, how)

    pull = bare_project.open(2, BROKEN_IMPORT)

    assert (pull.analysis, pull.p0, bare_project.pull(1).state) == ("done", 1, "open")
    assert not Job.objects.exists()


def test_an_odd_commit_of_the_source_is_no_damage(bare_project):
    bare_project.open(1)
    mirror = access.mirror_of(bare_project.repository)
    tree = mirror.repo.text("rev-parse", "main^{tree}")
    odd = f"tree {tree}\nauthor No Address 1 +0000\ncommitter No Address 1 +0000\n\nOld\n"
    mirror.repo.run("hash-object", "-t", "commit", "-w", "--literally", "--stdin", stdin=odd.encode())

    assert not mirror.discard_if_damaged()

from reviewhub.cli.progress_bars import ProgressBars
from reviewhub.pulls import work
from tests.support.jobs import run_jobs
from tests.support.project import NAME


def test_the_end_is_told_once_even_if_the_workers_were_quicker_than_the_first_look(bare_project, capsys):
    repository, bars = bare_project.repository, ProgressBars()
    work.request_sync(repository)
    bars.expect(repository)
    run_jobs()

    with bars:
        bars.show(repository)
        bars.show(repository)

    assert capsys.readouterr().err.count(f"{NAME}: 0 open, up to date") == 1

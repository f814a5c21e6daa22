import ast
import json

import pytest

from reviewhub.analysis.secrets import MASK
from reviewhub.cli import review
from reviewhub.cli.review import package_folder
from reviewhub.errors import BadInput
from reviewhub.reports.package.names import TITLES
from reviewhub.reports.package.seal import sealed
from tests.support.credentials import GITHUB_TOKEN, PASSWORD
from tests.support.project import BROKEN_IMPORT, FILES


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


def test_it_writes_five_files_prints_the_report_and_writes_again(git_repo, tmp_path, capsys):
    git_repo.commit(FILES)
    git_repo.commit(BROKEN_IMPORT)
    folder = tmp_path / "new" / "package"
    arguments = ["-C", str(git_repo.path), "--package", str(folder), "--format", "json"]

    assert review.run(["HEAD", *arguments]) == 0
    printed, first = capsys.readouterr(), contents(folder)
    git_repo.commit({"widgets/cli.py": "from widgets.core import turn\n\nturn()\n"})
    review.run(["HEAD~2..HEAD", *arguments])

    assert json.loads(printed.out)["assessment"]["ready"] == "no"
    assert str(folder / "README.md") in printed.err
    assert first.keys() == TITLES.keys()
    assert "- **P0** `spin` is gone but still imported" in first["README.md"]
    assert "turn" in ast.unparse(ast.parse(first["test_starter.py"]))
    assert "Do not merge" not in contents(folder)["README.md"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "# Mine\n"),
        ("README.md", ""),
        ("test_starter.py", sealed("test_starter.py", "fail()\n").replace("fail", "check")),
        ("test_starter.py", sealed("test_starter.py", "fail()\n") + "check()\n"),
        ("ACTION_ITEMS.md", sealed("ACTION_ITEMS.md", "- [ ] Fix\n").replace("[ ]", "[x]")),
    ],
)
def test_somebodys_work_is_refused_before_the_change_is_even_looked_up(tmp_path, monkeypatch, name, text):
    (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)

    with pytest.raises(BadInput, match=f"would replace {name}"):
        review.run(["no..such", "--package", "."])
    assert contents(tmp_path) == {name: text}


def test_a_folder_that_cannot_hold_it_gets_a_clear_refusal(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "SUMMARY.md").symlink_to(tmp_path / "elsewhere")
    refusals = {"file": "not one", "file/below": "not one", "linked": "would replace", "x" * 300: "too long"}

    for name, reason in refusals.items():
        with pytest.raises(BadInput, match=reason):
            package_folder.save(tmp_path / name, {"SUMMARY.md": b""})
    monkeypatch.setattr("os.access", lambda *arguments: False)  # Root may write anywhere.
    with pytest.raises(BadInput, match="may not write"):
        package_folder.check(tmp_path / "new")


def test_a_pull_request_is_linked_and_its_secrets_are_masked(anonymous_github, monkeypatch, tmp_path):
    monkeypatch.setenv("REVIEWHUB_GITHUB_URL", anonymous_github.url)
    monkeypatch.setenv("REVIEWHUB_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("GITHUB_TOKEN", anonymous_github.token)
    monkeypatch.chdir(tmp_path)
    code = f'API_KEY = "{PASSWORD}"\n\n\ndef connect(key="{PASSWORD}"):\n    return key.strip()\n'
    anonymous_github.create_repository().open_pull({"app/a.py": code}, f"Use {PASSWORD} or {GITHUB_TOKEN}")
    url = f"{anonymous_github.url}/acme/widgets/pull/1"

    review.run([url, "--package", "out"])

    written = contents(tmp_path / "out")
    assert written["README.md"].startswith(f"# Review package: Use {MASK} or {MASK}\n")
    assert f"]({url})" in written["README.md"]
    assert "| Review comments | None |" in written["SUMMARY.md"]
    assert PASSWORD not in "".join(written.values())


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (f'def f(key, api_key: Annotated[str, Field(min=1)] | None = "{PASSWORD}"): eval(key)\n', "Add"),
        (f'def f(token):\n    if token != "{PASSWORD}":\n        raise KeyError\n', "Add"),
        ("def f(): ...\n", f'Add\n\nIt takes api_key = "{PASSWORD}".'),
    ],
    ids=["annotated", "compared", "in a commit message"],
)
def test_no_part_of_a_secret_is_written(git_repo, tmp_path, code, message):
    git_repo.commit(FILES)
    git_repo.commit({"widgets/keys.py": code}, message)
    (tmp_path / "plan.md").write_text(f"# {'x' * 88} {PASSWORD}\n- [ ] Rotate it")  # The heading is cut.
    options = ["--package", str(tmp_path / "out"), "--issue", str(tmp_path / "plan.md")]

    review.run(["HEAD", "-C", str(git_repo.path), *options])

    written = "".join(contents(tmp_path / "out").values())
    assert f"x {MASK}: 0 of 1 done" in written
    assert PASSWORD[:8] not in written


def test_an_empty_name_is_not_the_current_folder():
    with pytest.raises(BadInput, match="name is empty"):
        review.run(["no..such", "--package", ""])

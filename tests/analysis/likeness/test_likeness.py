import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewhub.analysis.change import Change
from reviewhub.analysis.likeness import reading
from reviewhub.analysis.likeness.reading import keys_of, likeness_of
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from tests.support.credentials import GITHUB_TOKEN
from tests.support.diffs import change_of


def likeness(files):
    return likeness_of(change_of(files), Limits())


@pytest.mark.parametrize(
    ("path", "opening", "name"),
    [
        ("a.py", "class Pool:\n    async def take(\n        self,\n    ):\n# aside\n", "Pool.take"),
        ("a.py", "def take():\n    pass\nif ready:\n", None),
        ("a.go", "func (p *Pool) Take(size int) {\n", "Take"),
        ("a.rs", "impl Pool {\n    pub(crate) fn take(&self) {\n", "Pool.take"),
        ("a.cu", "static void Pool::take(int size)\n{\n    if (size) {\n", "take"),
        ("a.ts", "export async function take(size) {\n", "take"),
        ("a.yaml", "pool:\n  limits:\n", "pool.limits"),
    ],
)
def test_a_line_is_placed_in_its_definition_far_above_the_hunk(path, opening, name):
    before = opening + "        wait();\n" * 10
    (file,) = likeness({path: (before, before + "        stop();\n")}).files
    assert file.touched == ({name} if name else set())


def test_a_new_method_is_defined_and_a_new_signature_is_not():
    before = "class Pool:\n    def take(self):\n        pass\n"
    after = before.replace("(self)", "(self, size)") + "    def give(self):\n        pass\n"
    (file,) = likeness({"a.py": (before, after)}).files
    assert (file.touched, file.defined) == ({"Pool", "Pool.take"}, {"Pool.give"})


def test_a_rename_is_the_same_whatever_the_base_has_in_the_file(git_repo):
    def renaming(text):
        base = git_repo.commit({"old.py": text})
        head = git_repo.commit({"old.py": None, "new.py": text})
        git_repo.commit({"new.py": None})
        return likeness_of(Change.between(Repo(git_repo.path), base, head, Limits()), Limits())

    first, second = renaming("A = 1\n"), renaming("A = 2\n")
    assert first.files == second.files
    assert first.files[0].rest


def test_not_even_a_hash_depends_on_a_secret():
    first, second = (
        likeness({"a.py": f'KEY = "{key}"\n'}) for key in (GITHUB_TOKEN, GITHUB_TOKEN[:-1] + "Q")
    )
    assert first.files == second.files


def test_a_huge_change_stays_small():
    module = "".join(f"def step_{index}():\n    go({index})  # and\n# {index}\n" for index in range(8))
    huge = likeness({f"part_{index}.py": module.replace("go", f"go{index}") for index in range(250)})
    assert len(huge.files) == reading.MOST_FILES
    assert 0 < sum(len(file.code) for file in huge.files) <= reading.MOST_LINES < huge.code.lines
    assert len(keys_of(huge)) <= 4 * reading.KEYS_OF_A_KIND


texts = st.lists(st.text(" \t\r#/*:=(){}@+-defclas_é", max_size=12), max_size=8).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)


@given(st.sampled_from(["a.py", "a.c", "a.yml", "a.md"]), texts, texts)
def test_any_change_has_a_key(path, before, after):
    assert keys_of(likeness({path: (before, after)}))

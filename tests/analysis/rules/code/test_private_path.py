RULE = "code/private-path"


def test_fires_in_code_scripts_configuration_and_generated_files(check):
    after = {
        "a.py": "def main():\n    load('/data2/kwame/models/x')\n",
        "b.sh": "cd /mnt/nfs/kwame/project\n",
        "c.yaml": "root: C:\\Users\\kwame\\data\n",
        "vendor/d.js": "// built in /Users/kwame/build\n",
    }

    findings = check({}, after)

    assert [finding.places[0].path for finding in findings] == list(after)
    assert findings[0].what.startswith("`main` names `/data2/kwame/models/x`")


def test_stays_quiet_on_placeholders_containers_and_moves(places):
    before = {"old.sh": "export A=/home/kwame/a\n"}
    after = {
        "old.sh": None,
        "new.py": "A = '/home/kwame/a'\n",
        "a.sh": "cd /path/to/repo /home/$USER/x /usr/local/lib /root/.cache/pip\n",
        "routes.js": "go('/home/index.html'); go('/home/dashboard/settings')\n",
        "Dockerfile": "COPY /root/project/source /home/builder/app\n",
        "README.md": "/home/kwame/b\n",
        "tests/fixtures/log.txt": "/home/kwame/c\n",
    }

    assert places(before, after) == []


def test_a_dummy_account_is_nobodys_but_a_real_one_counts_in_tests_too(places):
    text = "".join(f"home('/home/{name}/.cache')\n" for name in ("test", "fake_user", "testa"))

    assert places({}, {"tests/test_a.py": text}) == ["tests/test_a.py:3"]

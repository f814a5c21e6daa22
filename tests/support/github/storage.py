"""The bare repository behind a hosted one."""

import os
import subprocess

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


class Storage:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")

    def git(self, *arguments, stdin=b""):
        command = ["git", "--git-dir", str(self.path), *arguments]
        result = subprocess.run(command, input=stdin, env=ENVIRONMENT, capture_output=True, check=True)
        return result.stdout.decode().strip()

    def commit(self, ref, parents, files, *, message, signature, at):
        """Point `ref` at a new commit: the first parent's tree with `{path: text, bytes or None}` applied."""
        return self.commit_many([(ref, parents, files, message, signature, at)])[0]

    def commit_many(self, commits):
        script = b"".join(_commit(*commit) for commit in commits)
        return self.git("fast-import", "--quiet", "--force", stdin=script).split()

    def has(self, commit):
        return not self.git("cat-file", "--batch-check", stdin=commit.encode()).endswith("missing")


def _commit(ref, parents, files, message, signature, at):
    script = [
        f"commit {ref}\nmark :1\ncommitter {signature} {int(at.timestamp())} +0000\n".encode(),
        _data(message),
        *(f"from {parent}\n".encode() for parent in parents[:1]),
        *(f"merge {parent}\n".encode() for parent in parents[1:]),
    ]
    for path, content in files.items():
        is_deleted = content is None
        script += [f"D {path}\n".encode()] if is_deleted else [_file(path), _data(content)]
    return b"".join([*script, b"\nget-mark :1\n"])


def _file(path):
    return f"M 100644 inline {path}\n".encode()


def _data(content):
    raw = content.encode() if isinstance(content, str) else content
    return b"data %d\n%b\n" % (len(raw), raw)

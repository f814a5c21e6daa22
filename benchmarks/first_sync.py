"""Times `reviewhub serve SOURCE` on an empty data folder, as seen through the API."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from typing import Any
from urllib.request import Request, urlopen

from benchmarks.installing import REVIEWHUB, SECRET_KEY

NAME = "benchmark/source"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a git URL or folder")
    source = parser.parse_args().source
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"REVIEWHUB_DATA_DIR": folder, "REVIEWHUB_SECRET_KEY": SECRET_KEY}
        command = [*REVIEWHUB, "serve", source, "--name", NAME, "--port", "0", "--no-browser"]
        start = time.monotonic()
        with subprocess.Popen(
            command, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as server:
            try:
                _watch(server, env, start)
            finally:
                server.terminate()


def _watch(server: "subprocess.Popen[str]", env: dict[str, str], start: float) -> None:
    site = _wait_for(server, r"running at (\S+)\.")[1]
    print(f"Pages up:    {time.monotonic() - start:5.1f} s")
    token = subprocess.check_output([*REVIEWHUB, "token", "create", "timer", "--admin"], env=env, text=True)
    request = Request(
        f"{site}/api/v1/repos/{NAME}/pulls?limit=0", headers={"Authorization": f"Bearer {token.strip()}"}
    )
    while not _get(request)["count"]:
        time.sleep(0.1)
    print(f"First rows:  {time.monotonic() - start:5.1f} s")
    count = _wait_for(server, r"([\d,]+) open, up to date")[1]
    print(f"All done:    {time.monotonic() - start:5.1f} s, {count} open pull requests")


def _wait_for(server: "subprocess.Popen[str]", pattern: str) -> re.Match[str]:
    line = ""
    for line in server.stdout or ():
        if match := re.search(pattern, line):
            return match
    sys.exit(line.strip())


def _get(request: Request) -> Any:
    with urlopen(request) as reply:
        return json.load(reply)


if __name__ == "__main__":
    main()

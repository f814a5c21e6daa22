"""Fills a new data folder, or the database in `DATABASE_URL`, with the made-up project."""

import argparse
from pathlib import Path

from django.core.management import call_command

from benchmarks import installing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--share", type=float, default=1, help="of the full size, such as 0.1")
    options = parser.parse_args()
    installing.use(options.folder)
    call_command("migrate", verbosity=0)

    from benchmarks.large_site.filling import fill

    fill(options.share)


if __name__ == "__main__":
    main()

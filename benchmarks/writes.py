"""Plays the same actions with and without faults, and compares how both sides end."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command
from django.test import override_settings

from benchmarks import stand_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=200)
    parser.add_argument("--seed", type=int, default=4)
    options = vars(parser.parse_args())
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # They have a data folder of their own.
    django.setup()
    call_command("migrate", verbosity=0)
    play = stand_in.support("github.mixed_actions").play
    with (
        tempfile.TemporaryDirectory() as folder,
        stand_in.serving(Path(folder)) as site,
        override_settings(GITHUB_URL=site.url, GITHUB_TOKEN=site.token),
    ):
        calm = play(site, "acme/calm", chance=0, **options)
        stormy = play(site, "acme/stormy", chance=0.2, **options)
    for title, run in (("No faults", calm), ("Faults", stormy)):
        late = sum(count for (_, is_late), count in run.struck.items() if is_late)
        print(f"{title}: {dict(run.fates)} of {len(run.kinds)} kinds, in {run.end['writes'].total()} writes")
        print(f"  {run.requests} requests, of which {run.struck.total()} failed, {late} after writing")
    if stormy.end != calm.end:
        sys.exit("The end states differ.")
    print("The end states are equal, here and on GitHub.")


if __name__ == "__main__":
    main()

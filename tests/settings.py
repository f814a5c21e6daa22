"""The product's settings, in a data folder of their own and with no way to the real GitHub."""

import atexit
import os
import shutil
import tempfile

_data_dir = tempfile.mkdtemp(prefix="reviewhub-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)

for _name in [name for name in os.environ if name.startswith(("REVIEWHUB_", "GITHUB_TOKEN"))]:
    del os.environ[_name]
os.environ["REVIEWHUB_DATA_DIR"] = _data_dir
os.environ["REVIEWHUB_SECRET_KEY"] = "only-for-tests"
os.environ["REVIEWHUB_GITHUB_URL"] = "http://127.0.0.1:9"

from reviewhub.settings import *  # noqa: E402, F403
from reviewhub.settings import CELERY_BROKER_TRANSPORT_OPTIONS, CELERY_BROKER_URL, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in use: threads share it with the real locking.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
if CELERY_BROKER_URL.startswith("redis"):
    CELERY_BROKER_TRANSPORT_OPTIONS["global_keyprefix"] = "reviewhub-tests:"
WHITENOISE_AUTOREFRESH = True  # Or else each test client lists every static file.

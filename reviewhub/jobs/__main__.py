"""Celery's own command, with as little garbage collection as `reviewhub` has, to start and stop sooner."""

import atexit
import gc

if __name__ == "__main__":
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

    from celery.__main__ import main

    main()

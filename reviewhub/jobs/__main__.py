"""Celery's own command, with the interpreter tuned as `reviewhub` has it."""

from reviewhub import interpreter


@interpreter.with_room_for_calls
def main() -> None:
    interpreter.collect_less_garbage()

    from celery.__main__ import main as celery

    celery()


if __name__ == "__main__":
    main()

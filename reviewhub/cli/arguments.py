import argparse
from typing import NoReturn

from reviewhub.errors import BadInput


def one_line(message: str) -> str:
    return " ".join(message.split())


class Parser(argparse.ArgumentParser):
    """Refuses bad arguments in one line, where argparse would print its whole usage."""

    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{one_line(message)}. See `{self.prog} --help`.")

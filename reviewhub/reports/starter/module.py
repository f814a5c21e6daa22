from reviewhub.analysis.outline.values import Outline, Symbol


def untested(outline: Outline) -> list[Symbol]:
    """Those that get a starter."""
    return [symbol for symbol in outline.symbols if not symbol.tests]


def as_test_starter(outline: Outline) -> str:
    raise NotImplementedError

"""One function of the starter file, while it is written."""

from collections.abc import Iterable, Sequence

from reviewhub.analysis.outline.usage import Collaborator, Parameter, Passing, Returns
from reviewhub.reports.starter.imports import import_lines
from reviewhub.reports.starter.preamble import RESERVED
from reviewhub.reports.starter.syntax import Names, indented, is_dotted_name, is_name, remark, string

# What makes the body of each kind of function run, outermost first.
_DRIVERS = {
    Returns.VALUE: (),
    Returns.COROUTINE: ("asyncio.run",),
    Returns.GENERATOR: ("list",),
    Returns.ASYNC_GENERATOR: ("asyncio.run", "collect"),
    Returns.CONTEXT: ("enter",),
    Returns.ASYNC_CONTEXT: ("asyncio.run", "enter_async"),
}


def todo(what: str) -> str:
    return f"todo({string(what)})"


class Draft:
    def __init__(self, needs: set[str], taken: Iterable[str] = ()) -> None:
        self.needs = needs  # Of the whole file.
        self.fixtures: list[str] = []
        self.lines: list[str] = []
        self._names = Names([*RESERVED, *taken])
        self._imports: dict[str, str] = {}  # The local name for each dotted one.

    def imported(self, origin: str, name: str) -> str:
        """How to write the dotted `name`, whose first part is what `origin` names."""
        first, dot, rest = name.partition(".")
        if origin not in self._imports:
            self._imports[origin] = self._names.fresh(first)
        return self._imports[origin] + dot + rest

    def patch(self, collaborators: Iterable[Collaborator]) -> None:
        if targets := [each.target for each in collaborators if is_dotted_name(each.target)]:
            self.needs |= {"patch", "mock"}
            self.fixtures.append("patch")
            self.lines += (f"patch({string(target)})" for target in targets)

    def driven(self, expression: Sequence[str], returns: Returns, *, prefix: str = "") -> list[str]:
        """The statement that evaluates an expression to its end."""
        drivers = _DRIVERS[returns]
        self.needs.update(driver.partition(".")[0] for driver in drivers)
        opening, closing = "".join(f"{driver}(" for driver in drivers), ")" * len(drivers)
        if len(expression) == 1:
            return [f"{prefix}{opening}{expression[0]}{closing}"]
        if drivers:
            return [prefix + opening, *indented(expression), closing]
        return [prefix + expression[0], *expression[1:]]

    def body(self, task: str) -> list[str]:
        """The `todo` comes first, because even an import may load a model or need a GPU."""
        return [todo(task), *import_lines(self._imports), *[""] * bool(self._imports), *self.lines]


def call(callee: str, parameters: Sequence[Parameter]) -> list[str]:
    """A default is only ever a comment."""
    by_name = {parameter.name: parameter for parameter in parameters}.values()
    in_order = sorted(by_name, key=lambda parameter: parameter.passing is not Passing.POSITION)
    arguments = [_argument(parameter) for parameter in in_order]
    return [f"{callee}(", *indented(arguments), ")"] if arguments else [f"{callee}()"]


def _argument(parameter: Parameter) -> str:
    name, annotation = parameter.name, parameter.annotation
    described = f"{name}: {annotation}" if annotation else name
    if parameter.passing is Passing.POSITION:
        return remark(f"{parameter.default},  # {described}") if parameter.default else f"{todo(described)},"
    if parameter.passing is Passing.REST or not is_name(name):
        return remark(f"And {described}")
    if parameter.default:
        return remark(f"{name}={parameter.default}," + (f"  # {annotation}" if annotation else ""))
    return f"{name}={todo(annotation or name)},"

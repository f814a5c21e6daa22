"""A project's rule against some text, strings, code, calls or imports."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.paths import Language
from reviewhub.analysis.patterns import compile_pattern
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.code import Code, code_of
from reviewhub.analysis.python.shapes import Shapes
from reviewhub.analysis.rule import Problem
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.standards.schema import RuleSpec
from reviewhub.analysis.wording import as_code


def check(spec: RuleSpec, scope: Scope) -> Iterator[Problem]:
    languages = () if spec.text else (Language.PYTHON,)
    for hit in introduced(scope, partial(_detect, spec), *languages):
        what = f"{hit.place} {hit.detail}, which this project's standards do not allow there."
        yield hit.problem(title=spec.title, what=what, why=spec.why, how=spec.how)


def _detect(spec: RuleSpec, side: Side) -> Iterator[Hit]:
    hits = [*_text(spec, side)]
    if side.source.language is Language.PYTHON and (spec.strings or spec.code or spec.calls or spec.imports):
        code = code_of(side)
        hits += [*_strings(spec, code), *_shapes(spec, code), *_calls(spec, code), *_imports(spec, code)]
    excuse = compile_pattern(spec.unless) if spec.unless else None
    return (hit for hit in hits if not (excuse and excuse.search(side.source.line(hit.line))))


def _text(spec: RuleSpec, side: Side) -> Iterator[Hit]:
    for pattern in map(compile_pattern, spec.text):
        side.scope.seconds_left()
        for number, match in side.matches(pattern):
            yield side.hit(number, pattern.pattern, f"has {as_code(match.group())}")


def _strings(spec: RuleSpec, code: Code) -> Iterator[Hit]:
    for pattern in map(compile_pattern, spec.strings):
        for string in code.find("string"):
            is_docstring = string.parent is not None and string.parent.type == "expression_statement"
            if not is_docstring and (match := pattern.search(nodes.string_text(string))):
                yield code.hit(string, pattern.pattern, f"has the string {as_code(match.group())}")


def _shapes(spec: RuleSpec, code: Code) -> Iterator[Hit]:
    if not spec.code:
        return
    shapes = Shapes(code.text)
    for each in spec.code:
        for found in shapes.find(each.pattern, each.where):
            code.side.scope.seconds_left()
            if code.side.shows(found.line, found.end_line):
                function = code.function_at(found.line)
                yield Hit(
                    code.side,
                    found.line,
                    found.end_line,
                    each.pattern,
                    function,
                    f"has {as_code(found.text)}",
                )


def _calls(spec: RuleSpec, code: Code) -> Iterator[Hit]:
    for call, name in code.calls if spec.calls else ():
        if "(" not in name and any(fnmatchcase(name, wanted) for wanted in spec.calls):
            yield code.hit(call, name, f"calls {as_code(name)}")


def _imports(spec: RuleSpec, code: Code) -> Iterator[Hit]:
    for statement in code.facts.imports if spec.imports else ():
        name = ".".join(statement.words)
        is_named = any(fnmatchcase(name, each) or fnmatchcase(name, f"{each}.*") for each in spec.imports)
        if is_named and not statement.level and code.side.shows(statement.line):
            yield code.side.hit(statement.line, name, f"imports {as_code(name)}")

"""YAML, and so JSON. It is read as nodes: those keep their line, and a handle such as `no` stays text."""

import re
from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from reviewers.roster_page import records, terms
from reviewers.roster_page.contents import LONGEST_LINE, Draft, UnreadableRoster
from reviewers.roster_page.terms import Standing

_RECORD = re.compile(r"^[ -]{0,20}(?:handle|github|login|username): ", re.MULTILINE)
_OPENING = re.compile(r"""[\[{%]|---|- ["'{]|(?:- )?["']?@?[\w -]{1,40}["']?:(?:\s|$)""")
_EVERYONE = {"people", "members", "roster", "team", "users"}
_NULL = "tag:yaml.org,2002:null"
_MOST_ALIASES = 50  # Each can repeat the whole file.


def has_records(text: str) -> bool:
    return may_be_yaml(text) and _RECORD.search(text) is not None


def may_be_yaml(text: str) -> bool:
    first = re.search(r"^[ \t]*([^#\s].*)", text, re.MULTILINE)
    return first is not None and _OPENING.match(first[1]) is not None


def read(text: str) -> Draft:
    draft = Draft()
    try:
        if len(re.findall(r"[-:,\[] *\*[\w-]", text)) > _MOST_ALIASES:
            raise UnreadableRoster(f"This has over {_MOST_ALIASES} YAML aliases. Write the values out.")
        for document in yaml.compose_all(text, yaml.SafeLoader):
            _read_document(document, draft)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "Put quotes around a handle that starts with @." if "'@'" in str(error.problem) else ""
        raise UnreadableRoster(f"Line {line} is not valid YAML: {error.problem}. {advice}".strip()) from error
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise UnreadableRoster(
            "This YAML nests too deeply, or holds a character that is not valid."
        ) from error
    return draft


def _read_document(document: Node, draft: Draft) -> None:
    groups = _pairs(document)
    if len(groups) == 1 and _key(groups[0][0]) in _EVERYONE and any(map(_is_group, _pairs(groups[0][1]))):
        groups = _pairs(groups[0][1])
    if not any(map(_is_group, groups)):
        _read_people(document, Standing(), draft, is_sure=False)
        return
    for key, value in groups:
        if _names_owners(key):
            _read_owners(value, draft)
        elif _is_group((key, value)):
            _read_people(value, terms.standing_in(_key(key)) or Standing(), draft, is_sure=True)
        elif not isinstance(value, ScalarNode) and value.value and _key(key) != "warnings":
            draft.skip(_line(key), _text(key), "names no role")


def _is_group(pair: tuple[Node, Node]) -> bool:
    key = _key(pair[0])
    return key in _EVERYONE or terms.standing_under(key) is not None or key in ("reviewer", "committer")


def _names_owners(key: Node) -> bool:
    return _key(key) == "owners" or terms.heads_owners(_key(key))


def _read_people(group: Node, standing: Standing, draft: Draft, *, is_sure: bool) -> None:
    """Outside a group of people, a bare word could be anything: it takes an @ or named fields."""
    for node, fields, has_names in _people(group):
        if is_sure or has_names or fields["handle"].startswith("@"):
            records.take(draft, _line(node), fields, standing)
        else:
            draft.skip(_line(node), fields["handle"], "has no `handle` and no @")


def _people(group: Node) -> Iterator[tuple[Node, dict[str, str], bool]]:
    if isinstance(group, ScalarNode):
        yield from ((group, {"handle": each}, False) for each in _handles(group))
        return
    for item in group.value if isinstance(group, SequenceNode) else [group]:
        fields = _fields(item)
        if "handle" in fields or ("name" in fields and len(fields) > 1):
            yield item, fields, True
        elif not isinstance(item, MappingNode):
            yield item, {"handle": _text(item)}, False
        elif fields.keys() == {"name"} and isinstance(group, SequenceNode):
            yield item, {"handle": fields["name"]}, False
        else:
            for handle, details in _pairs(item):
                named = _fields(details)
                yield handle, {"areas": _text(details), **named, "handle": _text(handle)}, bool(named)


def _read_owners(areas: Node, draft: Draft) -> None:
    if areas.value and not isinstance(areas, MappingNode):
        draft.warn(_line(areas), "does not give owners by area, and was skipped.")
    for area, owners in _pairs(areas):
        handles = [terms.handle_in(each) for each in _handles(owners)]
        if None in handles:
            draft.warn(_line(owners), f"names an owner who is not one person's handle: {_text(owners)[:80]}")
        draft.add_owners(_text(area), filter(None, handles))


def _handles(node: Node) -> list[str]:
    return [each.strip() for each in re.split(r"[,;]", _text(node)) if each.strip()]


def _fields(node: Node) -> dict[str, str]:
    own = {records.field_called(_text(key)): _text(value) for key, value in _pairs(node)}
    merged = [pair for key, value in _pairs(node) if key.value == "<<" for pair in _pairs(value)]
    fields = {records.field_called(_text(key)): _text(value) for key, value in merged} | own
    return {name: value for name, value in fields.items() if name}


def _pairs(node: Node) -> list[tuple[Node, Node]]:
    return node.value if isinstance(node, MappingNode) else []


def _text(node: Node) -> str:
    items = node.value if isinstance(node, SequenceNode) else [node]
    scalars = (each for each in items if isinstance(each, ScalarNode) and each.tag != _NULL)
    text = "; ".join(each.value[: LONGEST_LINE + 1].strip() for each in scalars)
    # Escapes can spell a NUL or half a character, and JSON writes an emoji as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def _key(node: Node) -> str:
    return terms.plain(_text(node).replace("-", " "))


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1

"""Sets the public modules and definitions of the head against those of the base."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tree_sitter import Node

from reviewhub.analysis.outline.definitions import Definition, is_abstract, is_async
from reviewhub.analysis.outline.renames import renamed
from reviewhub.analysis.outline.signatures import side_by_side, signature_nodes, signature_of
from reviewhub.analysis.outline.surface import Surface
from reviewhub.analysis.outline.values import Edit, Module, Symbol, SymbolKind
from reviewhub.analysis.python import nodes
from reviewhub.analysis.python.resolver import facts_of
from reviewhub.analysis.python.symbols import essence_of
from reviewhub.analysis.python.syntax import parse
from reviewhub.analysis.python.trees import Trees
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.source import ChangedFile, Source


@dataclass
class Edited:
    symbol: Symbol
    definition: Definition  # In the head, or in the base if it is removed.


class Comparison:
    def __init__(self, scope: Scope, texts: list[str]) -> None:
        """Adds to `texts` each file that it reads."""
        self._scope, self._texts = scope, texts
        self._files: dict[str, ChangedFile] = {}  # By their path in the base.
        self._gone: list[Definition] = []
        self._come: list[Definition] = []

    @cached_property
    def base(self) -> Surface:
        return Surface(self._scope, self._scope.shared(Trees).base, self._texts)

    @cached_property
    def head(self) -> Surface:
        return Surface(self._scope, self._scope.shared(Trees).head, self._texts)

    def modules(self, files: Iterable[ChangedFile]) -> Iterator[Module]:
        for file in files:
            if file.base and file.head and file.base.path == file.path:
                continue
            old = _listed_name(self.base, file.base)
            new = _listed_name(self.head, file.head)
            if old == new:
                continue
            # Git also pairs files that hold nothing but a licence.
            if old and new and file.head and nodes.children(parse(file.head.text)):
                yield Module(name=new, path=file.path, edit=Edit.RENAMED, old_name=old)
                continue
            if old:
                yield Module(name=old, path=file.diff.base_path, edit=Edit.REMOVED)
            if new:
                yield Module(name=new, path=file.path, edit=Edit.ADDED)

    def edits_in_place(self, file: ChangedFile) -> Iterator[Edited]:
        """Call it for each file, and then `other_edits`."""
        self._files[file.diff.base_path] = file
        before = self.base.public_definitions(file.base) if file.base else {}
        after = self.head.public_definitions(file.head) if file.head else {}
        for name, new in after.items():
            if name in before:
                yield from self._edit(before[name], new)
            else:
                self._come.append(new)
        self._gone += (old for name, old in before.items() if name not in after)

    def other_edits(self) -> Iterator[Edited]:
        """What is renamed, added and removed."""
        yield from self._renames(_top_level(self._gone), _top_level(self._come))
        lost_classes = {(old.source.path, old.name) for old in self._gone}
        self._gone = [old for old in self._gone if (old.source.path, old.owner) not in lost_classes]
        yield from self._renames(_members(self._gone), _members(self._come))
        yield from (self._described(new, Edit.ADDED) for new in self._come)
        yield from (self._described(old, Edit.REMOVED) for old in self._gone if not self._lives_on(old))

    def export_edits(self, known: Sequence[Edited]) -> Iterator[Edited]:
        """What a package stops or starts offering, although the definition itself stays where it is."""
        explained = {
            (each.symbol.old_name or each.symbol.name).rpartition(".")[2]
            for each in known
            if each.symbol.edit in {Edit.REMOVED, Edit.RENAMED} and each.symbol.kind is not SymbolKind.METHOD
        }
        listed = {each.symbol.full_name for each in known}
        for file in self._files.values():
            if not (file.base and file.head and file.path.endswith("/__init__.py")):
                continue
            for name, line, old in self.base.handed_on(file.base, file.head):
                if old.name not in explained:
                    symbol = self._described(old, Edit.REMOVED).symbol
                    module = self.base.module_name(file.base.path)
                    yield Edited(
                        replace(symbol, module=module, name=name, path=file.base.path, line=line), old
                    )
            for name, _, new in self.head.handed_on(file.head, file.base):
                added = self._described(new, Edit.ADDED)
                is_only_way_in = added.symbol.module == self.head.module_name(file.path) and name == new.name
                if is_only_way_in and added.symbol.full_name not in listed:
                    yield added

    def _renames(self, gone: Sequence[Definition], come: Sequence[Definition]) -> Iterator[Edited]:
        pairs = renamed(gone, come, self._scope.seconds_left)
        arrived = {(new.source.path, new.name): new for new in self._come}
        successors = {(old.source.path, old.name): new for new, old in pairs.items()}
        for new, old in pairs.items():
            is_moved = (self.base.home_of(old), old.name) != (self.head.home_of(new), new.name)
            yield from [self._described(new, Edit.RENAMED, old)] if is_moved else self._edit(old, new)
        # The members of a renamed class are listed only if they have changed themselves.
        for old in self._gone:
            top, dot, member = old.name.partition(".")
            owner = successors.get((old.source.path, top)) if dot else None
            if owner and (kept := arrived.get((owner.source.path, f"{owner.name}.{member}"))):
                pairs[kept] = old
                yield from self._edit(old, kept)
        continued = set(pairs.values())
        self._gone = [old for old in self._gone if old not in continued]
        self._come = [new for new in self._come if new not in pairs]

    def _lives_on(self, old: Definition) -> bool:
        """Its name still works: the module now imports or assigns it, or the class inherits it."""
        head = self._files[old.source.path].head
        if head is None or not self.head.public_name(head.path):
            return False
        if old.owner:
            lineage = filter(None, self.head.lineage(head.path, old.owner))
            return any(old.own_name in each.definition.members for each in lineage)
        return old.name in facts_of(head).names and not self.head.definition_at(head.path, old.name)

    def _edit(self, old: Definition, new: Definition) -> Iterator[Edited]:
        self._scope.seconds_left()
        if _differ(old.code, new.code) or is_async(old.node) != is_async(new.node):
            has_new_signature = _differ(signature_nodes(old), signature_nodes(new))
            yield self._described(new, Edit.NEW_SIGNATURE if has_new_signature else Edit.CHANGED, old)

    def _described(self, definition: Definition, edit: Edit, old: Definition | None = None) -> Edited:
        self._scope.seconds_left()
        node, side = definition.node, self.base if edit is Edit.REMOVED else self.head
        after = signature_of(side, definition)
        before = signature_of(self.base, old) if old else after
        if edit is Edit.NEW_SIGNATURE and before.is_surely(after):
            edit = Edit.CHANGED  # As when a constructor gains `-> None`, or moves to a base class.
        old_signature, signature = side_by_side(before, after)
        init = definition.special_method("__init__") if definition.kind is SymbolKind.CLASS else None
        symbol = Symbol(
            module=side.home_of(definition),
            path=definition.source.path,
            line=definition.line,
            name=definition.name,
            kind=definition.kind,
            edit=edit,
            signature=signature,
            old_name=f"{self.base.home_of(old)}.{old.name}" if old and edit is Edit.RENAMED else "",
            old_signature=old_signature if edit is Edit.NEW_SIGNATURE or old_signature != signature else "",
            is_documented=bool(nodes.docstring_of(node) or nodes.docstring_of(init)),
            is_abstract=is_abstract(node),
        )
        return Edited(symbol, definition)


def _listed_name(surface: Surface, source: Source | None) -> str:
    return surface.public_name(source.path) if source and not surface.is_script(source) else ""


def _top_level(definitions: Sequence[Definition]) -> list[Definition]:
    return [each for each in definitions if not each.owner]


def _members(definitions: Sequence[Definition]) -> list[Definition]:
    return [each for each in definitions if each.owner]


def _differ(before: Sequence[Node], after: Sequence[Node]) -> bool:
    """In more than layout, comments and docstrings."""
    return len(before) != len(after) or any(
        old.text != new.text and essence_of(old) != essence_of(new)
        for old, new in zip(before, after, strict=True)
    )

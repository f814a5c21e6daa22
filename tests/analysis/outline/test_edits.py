import pytest

from reviewhub.analysis.change import Change
from reviewhub.analysis.outline.reading import outline_of
from reviewhub.git.repo import Repo
from reviewhub.limits import Limits
from tests.support.outlining import edits, outline

CART = '''\
class Cart:
    """What somebody means to buy."""

    def __init__(self, owner):
        self.owner, self.items = owner, []

    def add(self, item, number=1):
        self.items += [item] * number

    def total(self):
        return sum(item.price for item in self.items if item.is_in_stock)
'''
TAX = "def tax(order):\n    return round(order.total * order.country.rate + order.duty, 2)\n"


def in_one_file(before, after):
    return outline({"shop.py": before}, {"shop.py": after})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("What somebody", "All that somebody", {}),
        (
            "add(self, item, number=1)",
            "add(\n        self,\n        item,  # any\n        number = 1,\n    )",
            {},
        ),
        ("[item] * number", "(\n            [item] * number  # repeated\n        )", {}),
        ("    def add", "    def _sort(self):\n        self.items.sort()\n\n    def add", {}),
        ("number=1", "number=2", {"shop.Cart.add": "new-signature"}),
        ("* number", "* abs(number)", {"shop.Cart.add": "changed"}),
        ("    def total", "    @property\n    def total", {"shop.Cart.total": "changed"}),
        ("def total", "async def total", {"shop.Cart.total": "changed"}),
        ("(self, owner)", "(self, owner, shop)", {"shop.Cart": "new-signature"}),
        ("(self, owner)", "(self, owner) -> None", {"shop.Cart": "changed"}),
        ("owner, []", "owner, ()", {"shop.Cart": "changed"}),
        ("class Cart:", "class Cart(Base):", {"shop.Cart": "changed"}),
        (
            "    def add",
            "    def __call__(self, item):\n        pass\n\n    def add",
            {"shop.Cart": "new-signature"},
        ),
        ("def total", "def price", {"shop.Cart.price": "renamed"}),
        ("def total", "def _total", {"shop.Cart.total": "removed"}),
        ("class Cart", "class Basket", {"shop.Basket": "renamed"}),
        (CART, "", {"shop.Cart": "removed"}),
        (CART, "from carts import Cart\n", {}),
    ],
)
def test_what_an_edit_amounts_to(old, new, expected):
    assert old in CART
    assert edits(in_one_file(CART, CART.replace(old, new))) == expected


def test_a_signature_is_one_line_and_a_record_has_that_of_its_fields():
    before = "def pay(sum): ...\n@dataclass\nclass Card:\n    number: str\n"
    after = '''\
        def pay(
            sum: dict[
                str, int,  # by currency
            ],
            /, *, note="#1",
        ) -> bool:
            """Pays."""
        @dataclass
        class Card:
            KINDS: ClassVar[int] = 2
            number: str
            tags: list = field(default_factory=list)
            hidden: int = field(init=False)
    '''

    found = [
        (each.old_signature, each.signature, each.line, each.is_documented)
        for each in in_one_file(before, after).symbols
    ]

    assert found == [
        ("(sum)", '(sum: dict[str, int], /, *, note="#1") -> bool', 1, True),
        ("(number: str)", "(number: str, tags: list = list())", 9, False),
    ]


@pytest.mark.parametrize(
    ("bases", "parameters", "expected"),
    [
        ("(Base)", "self, size", ("changed", "", "(size)")),
        ("(Base)", "self, size, name", ("new-signature", "(size)", "(size, name)")),
        ("", "self", ("changed", "", "()")),
        ("(Foreign)", "self, size", ("new-signature", "(…)", "(size)")),
    ],
)
def test_a_new_constructor_is_set_against_the_one_that_was_inherited(bases, parameters, expected):
    before = f"class Base:\n    def __init__(self, size): ...\nclass Box{bases}:\n    kind = 1\n"

    [box] = in_one_file(before, f"{before}    def __init__({parameters}): ...\n").symbols

    assert (box.edit, box.old_signature, box.signature) == expected


def test_a_long_signature_shows_what_differs():
    shared = ", ".join(f"option_{number}=None" for number in range(60))

    [run] = in_one_file(f"def run({shared}, z=1): ...", f"def run(a, {shared}, z=2): ...").symbols

    assert (run.old_signature, run.signature) == ("(…, z=1)", "(a, …, z=2)")


def test_only_a_similar_body_makes_a_rename_or_a_move():
    before = {"a.py": TAX + "def size(self):\n    return self.n\ndef ship(order):\n    post(order)\n"}
    after = {
        "a.py": "def length(self):\n    return self.n\n",
        "b.py": TAX + "def ship(order):\n    return courier.book(order.address)\n",
    }

    found = outline(before, after)

    assert edits(found) == {
        "b.tax": "renamed",
        **dict.fromkeys(["a.size", "a.ship"], "removed"),
        **dict.fromkeys(["a.length", "b.ship"], "added"),
    }
    assert [symbol.old_name for symbol in found.symbols if symbol.old_name] == ["a.tax"]


def test_a_renamed_class_lists_only_the_methods_that_changed():
    after = CART.replace("Cart", "Basket").replace("number=1", "number=2") + "    def clear(self): ...\n"

    assert edits(in_one_file(CART, after)) == {
        "shop.Basket": "renamed",
        "shop.Basket.add": "new-signature",
        "shop.Basket.clear": "added",
    }


def test_a_method_that_is_now_inherited_is_not_removed():
    base = "class Base:\n    def run(self): ...\nclass Job(Base):\n    size = 1\n"

    assert edits(in_one_file(base + "    def run(self):\n        go()\n", base)) == {}


def test_a_package_removes_and_adds_what_it_hands_on():
    same = {"p/tax.py": TAX, "p/_core.py": "def connect(): ...\n", "p/fee.py": "def fee(): ...\n"}
    before = {
        "p/__init__.py": "from os import sep\nfrom .tax import tax\nfrom .cart import Cart\n",
        "p/cart.py": CART,
    }
    after = {"p/__init__.py": "from ._core import connect\nfrom .fee import fee\n"}

    found = outline(same | before, same | after)

    assert edits(found) == {"p.tax": "removed", "p.cart.Cart": "removed", "p.connect": "added"}


def test_what_is_public():
    code = "def f(): ...\n"
    hidden = [
        "tests/a.py",
        "examples/a.py",
        "scripts/a.py",
        "p/_a.py",
        "p/third_party/a.py",
        "p/a_pb2.py",
        "p/a-b.py",
    ]
    after = dict.fromkeys(hidden, code) | {
        "p/__init__.py": "from ._core import Client\n",
        "p/_core.py": "class Client:\n    def get(self): ...\nclass Pool: ...\n",
        "p/made.py": "# Generated by protoc. Do not edit.\n" + code,
        "p/listed.py": "__all__ = ['a']\n__all__ += ['_b']\ndef a(): ...\ndef _b(): ...\ndef c(): ...\n",
        "p/computed.py": "__all__ = ['x', *other.__all__]\n" + code,
        "p/nested.py": """\
            if WINDOWS:
                def outer():
                    def inner(): ...
            if TYPE_CHECKING:
                class Hint: ...
            class _Hidden:
                def show(self): ...
        """,
        "release.py": code + "if __name__ == '__main__':\n    f()\n",
        "checks.py": "import pytest\ndef test_it(): ...\n",
    }

    found = outline({}, after)

    assert set(edits(found)) == {
        "p.Client",
        "p.Client.get",
        "p.listed.a",
        "p.listed._b",
        "p.computed.f",
        "p.nested.outer",
    }
    assert {module.name for module in found.modules} == {"p", "p.listed", "p.computed", "p.nested"}


@pytest.mark.parametrize(
    ("path", "others", "name"),
    [
        ("src/shop/cart.py", ["src/shop/__init__.py"], "shop.cart"),
        ("src/acme/shop/cart.py", [], "acme.shop.cart"),
        ("acme/shop/cart.py", ["acme/shop/__init__.py"], "acme.shop.cart"),
        ("libs/one/src/shop/cart.py", ["libs/one/pyproject.toml"], "shop.cart"),
        ("backend/shop/cart.py", ["backend/manage.py"], "shop.cart"),
        ("plugins/my-shop/shop/__init__.py", [], "shop"),
    ],
)
def test_a_module_is_named_as_it_is_imported(path, others, name):
    assert edits(outline({}, {path: TAX} | dict.fromkeys(others, ""))) == {f"{name}.tax": "added"}


def test_a_renamed_module_stands_for_what_it_holds(git_repo):
    licence = "# Licensed to all.\n"
    base = git_repo.commit({"p/cart.py": CART + TAX, "p/old/__init__.py": licence})
    after = {"p/basket.py": CART + TAX.replace("2)", "3)"), "p/new/__init__.py": licence}
    head = git_repo.commit(after | {"p/cart.py": None, "p/old/__init__.py": None})

    found = outline_of(Change.between(Repo(git_repo.path), base, head, Limits()), Limits())

    assert {(each.name, each.edit, each.old_name) for each in found.modules} == {
        ("p.basket", "renamed", "p.cart"),
        ("p.old", "removed", ""),
        ("p.new", "added", ""),
    }
    assert edits(found) == {"p.basket.tax": "changed"}

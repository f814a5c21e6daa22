"""Uses a page as a browser without JavaScript would: only through the forms and buttons that it has."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    action: str
    values: dict = field(default_factory=dict)
    names: set = field(default_factory=set)

    def add(self, name, value):
        earlier = self.values[name]
        self.values[name] = [*(earlier if isinstance(earlier, list) else [earlier]), value]


@dataclass
class Control:
    attributes: dict
    form: Form | None
    text: str = ""

    @property
    def label(self):
        return self.attributes.get("aria-label") or " ".join(self.text.split())


class Page(HTMLParser):
    def __init__(self, client, response):
        super().__init__()
        self.client, self.status, self.html = client, response.status_code, response.text
        self.tab = response.context and response.context.get("tab")
        self.controls, self.tags, self.ids, self._words = [], set(), [], []
        self._form = self._control = None
        self._address = response.wsgi_request.get_full_path()
        self.feed(self.html)

    @classmethod
    def at(cls, client, address):
        return cls(client, client.get(address))

    @property
    def text(self):
        return " ".join("".join(self._words).split())

    @property
    def primary(self):
        return [each.label for each in self.controls if "primary" in each.attributes.get("class", "")]

    @property
    def buttons(self):
        return [each.label for each in self.controls if self._can_be_pressed(each)]

    @property
    def links(self):
        return {each.label: each.attributes["href"] for each in self.controls if "href" in each.attributes}

    def follow(self, label):
        return Page.at(self.client, self.links[label].partition("#")[0])

    def press(self, label, **typed):
        button = next(each for each in self.controls if each.label == label and self._can_be_pressed(each))
        assert typed.keys() <= button.form.names
        own = {button.attributes["name"]: button.attributes["value"]} if "name" in button.attributes else {}
        address = button.attributes.get("formaction", button.form.action) or self._address
        response = self.client.post(address, button.form.values | own | typed, follow=True)
        return Page(self.client, response)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        if tag == "form":
            self._form = Form(attributes.get("action"))
        elif tag in ("a", "button"):
            self._control = Control(attributes, self._form if tag == "button" else None)
            self.controls.append(self._control)
        elif tag in ("input", "select", "textarea") and self._form and "name" in attributes:
            self._form.names.add(attributes["name"])
            if attributes.get("type") == "hidden" and attributes["name"] in self._form.values:
                self._form.add(attributes["name"], attributes["value"])
            elif attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes:
                self._form.values[attributes["name"]] = attributes.get("value", "")

    def handle_endtag(self, tag):
        if tag in ("p", "li", "summary"):
            self._words.append(" ")
        if tag == "form":
            self._form = None
        elif tag in ("a", "button"):
            self._control = None

    def handle_data(self, data):
        self._words.append(data)
        if self._control:
            self._control.text += data

    @staticmethod
    def _can_be_pressed(control):
        return control.form is not None and "disabled" not in control.attributes

"""A last line by which a file shows that ReviewHub wrote it, and that nobody has edited it since."""

from reviewhub.analysis.fingerprints import digest


def sealed(name: str, text: str) -> str:
    remark = f"Written by ReviewHub. Checksum: {digest(text)}"
    return f"{text}\n# {remark}\n" if name.endswith(".py") else f"{text}\n<!-- {remark} -->\n"


def is_untouched(name: str, content: str) -> bool:
    text, _, _ = content.removesuffix("\n").rpartition("\n")
    return sealed(name, text) == content

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from reviewhub import environment
from reviewhub.errors import BadInput

_PART = r"(?!\.\.?/)[A-Za-z0-9_.][A-Za-z0-9_.-]{0,99}"
_ADDRESS = re.compile(
    rf"(?:(?i:https?)://)?(?P<host>[^/@\s]+)/(?P<owner>{_PART})/(?P<name>{_PART})"
    r"/pull/(?P<number>[1-9][0-9]{0,8})(?:\.diff|\.patch)?(?:[/?#].*)?"
)


@dataclass(frozen=True)
class PullAddress:
    site: str  # Always the configured one, so that a token cannot be led elsewhere.
    owner: str
    name: str
    number: int

    @classmethod
    def parse(cls, url: str) -> Self:
        site = environment.url("REVIEWHUB_GITHUB_URL", "https://github.com")
        if not (address := _ADDRESS.fullmatch(url.strip())):
            raise BadInput(f"That is no pull request's address. Give one like {site}/OWNER/NAME/pull/123.")
        if address["host"].lower().removeprefix("www.") != urlsplit(site).netloc.lower().removeprefix("www."):
            raise BadInput(
                f"Pull requests are read from {site}, not from {address['host']!r}. "
                "For GitHub Enterprise Server, set REVIEWHUB_GITHUB_URL."
            )
        return cls(site, address["owner"], address["name"], int(address["number"]))

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def ref(self) -> str:
        return f"refs/pull/{self.number}/head"

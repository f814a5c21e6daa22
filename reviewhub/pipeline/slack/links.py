from dataclasses import dataclass
from urllib.parse import urlencode

from reviewhub.analysis.wording import shorten
from reviewhub.clients.slack import Span
from reviewhub.pulls.models import Repository, Topic

LONGEST_TITLE = 120


@dataclass(frozen=True)
class Links:
    """Makes the links of one repository. Where the site's address is unknown, they are plain text."""

    repository: Repository
    site: str

    def url(self, path: str, query: str = "") -> str:
        search = f"?{urlencode({'q': query})}" if query else ""
        return f"{self.site}{path}{search}" if self.site else ""

    def to_search(self, text: str, query: str = "", *, is_bold: bool = False) -> Span:
        return Span(text, self.url(self.repository.get_absolute_url(), query), is_bold)

    def to_topic(self, topic: Topic) -> Span:
        """GitHub's page is better than none."""
        topic.repository = self.repository  # saves a query
        url = self.url(topic.get_absolute_url()) or topic.github_url or ""
        return Span(f"{topic} {shorten(topic.title, LONGEST_TITLE)}", url)

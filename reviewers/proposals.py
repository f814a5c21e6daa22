"""Proposes areas for a person to confirm, from the changes that they reviewed or wrote."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from reviewers import words
from reviewers.areas import AreaMatcher, Subject
from reviewers.models import Area

MOST_PROPOSALS = 5
WEIGHT_OF_WRITING = 0.5  # A review weighs 1.
LEAST_WEIGHT = 2
LEAST_SHARE_OF_HISTORY = 0.08
LEAST_SHARE_OF_FILES = 1 / 3
# These say what kind of file a folder holds, not what it is about.
_PLAIN_FOLDERS = words.stems(
    "app apps base cmd com common csrc e2e example examples helpers include internal java lib libs main misc "
    "org packages pkg python source src test tests unit util utils"
)


@dataclass(frozen=True, eq=False)
class PastChange:
    name: str
    subject: Subject
    is_review: bool
    url: str = ""

    @property
    def weight(self) -> float:
        return 1 if self.is_review else WEIGHT_OF_WRITING


@dataclass
class Proposal:
    name: str
    folder: str = ""  # Where the name comes from, if the roster has no such area yet.
    changes: list[PastChange] = field(default_factory=list)

    @property
    def weight(self) -> float:
        return sum(change.weight for change in self.changes)

    @property
    def reviewed(self) -> list[PastChange]:
        return [change for change in self.changes if change.is_review]

    @property
    def written(self) -> list[PastChange]:
        return [change for change in self.changes if not change.is_review]


def propose(
    history: Sequence[PastChange],
    areas: Iterable[Area],
    *,
    unwanted: Collection[str],
    project_names: str = "",
) -> list[Proposal]:
    """Strongest first. `unwanted` names what they have already, or have turned down."""
    matcher = AreaMatcher(areas)
    least = max(LEAST_WEIGHT, LEAST_SHARE_OF_HISTORY * sum(change.weight for change in history))
    candidates = [*_by_area(history, matcher), *_by_folder(history, matcher, least, project_names)]
    settled = {key for name in unwanted for key in words.keys(name)}
    fitting = (
        each for each in candidates if each.weight >= least and settled.isdisjoint(words.keys(each.name))
    )
    return sorted(fitting, key=lambda each: (-each.weight, each.name))[:MOST_PROPOSALS]


def _by_area(history: Iterable[PastChange], matcher: AreaMatcher) -> Iterable[Proposal]:
    found: dict[str, Proposal] = {}
    for change in history:
        for match in matcher.match(change.subject):
            found.setdefault(match.area.slug, Proposal(match.area.name)).changes.append(change)
    return found.values()


def _by_folder(
    history: Iterable[PastChange], matcher: AreaMatcher, least: float, project_names: str
) -> Iterable[Proposal]:
    """The folders where the history clusters, if no area covers them."""
    plain = _PLAIN_FOLDERS | words.stems(project_names)
    clusters: dict[str, Proposal] = {}
    for change in history:
        for folder in _main_folders(change.subject.paths):
            clusters.setdefault(folder, Proposal(_name_of(folder), folder)).changes.append(change)
    named = (each for each in clusters.values() if words.topics(each.name) and words.stems(each.name) - plain)
    heavy = [cluster for cluster in named if cluster.weight >= least]
    by_words: dict[frozenset[str], Proposal] = {}
    for cluster in sorted(heavy, key=lambda each: -each.weight):
        if _weight_of_its_own(cluster, heavy) >= least and not _is_covered(cluster, matcher):
            by_words.setdefault(words.stems(cluster.name), cluster)
    return by_words.values()


def _main_folders(paths: Sequence[str]) -> Iterator[str]:
    files: dict[str, int] = defaultdict(int)
    for path in paths:
        folder = ""
        for part in path.split("/")[:-1]:
            folder += f"{part}/"
            files[folder] += 1
    return (folder for folder, count in files.items() if count >= LEAST_SHARE_OF_FILES * len(paths))


def _name_of(folder: str) -> str:
    name = " ".join(folder.split("/")[-2].replace("_", " ").split()).lstrip(".")[:200]
    return name[:1].upper() + name[1:]


def _weight_of_its_own(cluster: Proposal, clusters: Iterable[Proposal]) -> float:
    """Without what the clusters inside it explain. A top folder with any inside is the whole project."""
    inner = [each for each in clusters if each is not cluster and each.folder.startswith(cluster.folder)]
    if inner and cluster.folder.count("/") == 1:
        return 0
    explained = {change for each in inner for change in each.changes}
    return sum(change.weight for change in cluster.changes if change not in explained)


def _is_covered(cluster: Proposal, matcher: AreaMatcher) -> bool:
    paths = (path for change in cluster.changes for path in change.subject.paths)
    inside = sorted({path for path in paths if path.startswith(cluster.folder)})
    return 2 * sum(bool(matcher.match(Subject("", [path]))) for path in inside) > len(inside)

"""The five files, as text and as one archive."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from reviewhub.reports.package.action_items import action_items
from reviewhub.reports.package.entries import entries_of
from reviewhub.reports.package.materials import Materials
from reviewhub.reports.package.names import ACTION_ITEMS, README, REVIEW, STARTER, SUMMARY
from reviewhub.reports.package.readme import readme
from reviewhub.reports.package.review import review
from reviewhub.reports.package.seal import sealed
from reviewhub.reports.package.summary import summary
from reviewhub.reports.starter.module import as_test_starter


def as_views(materials: Materials) -> dict[str, str]:
    """The text of each file, by its name."""
    entries = entries_of(materials)
    views = {
        SUMMARY: summary(materials, entries),
        ACTION_ITEMS: action_items(materials, entries),
        REVIEW: review(materials, entries),
        STARTER: as_test_starter(materials.outline),
    }
    return {README: readme(materials, entries, views)} | views


def as_files(materials: Materials) -> dict[str, bytes]:
    return {name: sealed(name, text).encode() for name, text in as_views(materials).items()}


def as_zip(files: Mapping[str, bytes], folder: str) -> bytes:
    """In a folder, so that unpacking it replaces nobody's README."""
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(f"{folder}/{name}", data)
    return content.getvalue()

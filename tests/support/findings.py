"""Puts a diff and findings on a stored pull request, for tests that need no analysis."""

from django.db import transaction
from django.utils import timezone

from reviewhub.analysis.report import FindingSource
from reviewhub.pulls import analyses
from reviewhub.pulls.models import Analysis, PullRequest
from reviewhub.workflow.actions import own_findings


def give_diff(pull, patches):
    revision = pull.revision
    for path, patch in patches.items():
        status = "deleted" if "+0,0 @@" in patch else "modified"
        flags = {"added": 1, "removed": 1, "is_binary": False, "is_omitted": False}
        revision.files.create(path=path, patch=patch, patch_size=len(patch), status=status, **flags)
    revision.analysis, revision.analysed_at = Analysis.DONE, timezone.now()
    revision.save()
    return _summarised(pull)


def found(pull, fingerprint, *places, source=FindingSource.RULE, **columns):
    """`places` are pairs of a path and a line."""
    stored = [
        {"path": path, "line": n, "end_line": n, "key": f"{path}{n}", "excerpt": []} for path, n in places
    ]
    usual = {"rule": "code/slow", "severity": "P2", "title": f"Found {fingerprint}", "what": "It is slow."}
    pull.revision.findings.create(
        fingerprint=fingerprint, source=source, stored_places=stored, is_new=True, **usual | columns
    )
    _summarised(pull)
    return fingerprint


def write_finding(pull, person, **fields):
    draft = own_findings.Draft(
        **{"severity": "P1", "title": "Leaks a block", "what": "Never freed."} | fields
    )
    return own_findings.add(pull.pk, actor=person, seen_head=pull.head, draft=draft).fingerprint


@transaction.atomic
def _summarised(pull):
    pull = PullRequest.objects.locked(pull.pk)
    analyses.summarise(pull)
    return pull

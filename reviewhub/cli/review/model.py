"""`review --model`."""

from dataclasses import replace

from reviewhub.analysis.model.ledger import Unlimited
from reviewhub.analysis.model.review import ask_model
from reviewhub.analysis.report import Report
from reviewhub.analysis.secrets import mask
from reviewhub.analysis.standards import Standards
from reviewhub.cli.review.subject import Subject
from reviewhub.cli.streams import tell
from reviewhub.clients.model import Endpoint
from reviewhub.limits import Limits


def with_advice(
    report: Report, subject: Subject, standards: Standards, limits: Limits, endpoint: Endpoint
) -> Report:
    advice = ask_model(subject.change, standards, limits, endpoint, Unlimited(), on_part=_tell_progress)
    validation = report.validation
    if advice.is_complete:
        validation = replace(validation, outside=(*validation.outside, advice.note))
    else:
        validation = replace(validation, not_checked=(*validation.not_checked, advice.note))
    findings = sorted((*report.findings, *advice.findings), key=lambda finding: finding.severity)
    return replace(report, findings=tuple(findings), validation=validation)


def _tell_progress(number: int, total: int, path: str) -> None:
    tell(f"Asking the model, part {number} of {total}: {mask(path)}")

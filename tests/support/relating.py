from reviewhub.pulls.models import Relation


def relate(first, second, kind="duplicate", path="widgets/core.py"):
    """As the workers store it."""
    evidence = [f"{first} and {second} both change `{path}`."]
    return Relation.objects.create(first=first, second=second, kind=kind, evidence=evidence, paths=[path])

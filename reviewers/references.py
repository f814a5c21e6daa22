"""Makes one row take over from another."""

from django.db import IntegrityError, transaction
from django.db.models import ForeignKey, Model, QuerySet


def move(duplicate: Model, *, into: Model) -> None:
    """Move all that points at `duplicate` over to `into`. Where both have a row, that of `into` stays.

    The rows of a model that sets `is_credential` are left behind.
    """
    for relation in duplicate._meta.get_fields(include_hidden=True):
        field = relation.remote_field
        if not isinstance(field, ForeignKey) or getattr(field.model, "is_credential", False):
            continue
        rows = field.model._base_manager.filter(**{field.name: duplicate})
        if not _repoint(rows, field.name, into):
            for pk in list(rows.values_list("pk", flat=True)):
                if not _repoint(rows.filter(pk=pk), field.name, into):
                    rows.filter(pk=pk).delete()


def _repoint(rows: QuerySet[Model], field: str, target: Model) -> bool:
    try:
        with transaction.atomic():
            rows.update(**{field: target})
    except IntegrityError:
        return False
    return True

"""A cell as people read it, and where it leads."""

from datetime import date, timedelta

from django.utils.http import urlencode

from reviewhub.insights.figures import Cell, Unit, Value
from reviewhub.pulls.models import Repository

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def words_for(cell: Cell, unit: Unit) -> str:
    if cell.value is None:
        return "no data" if cell.out_of == 0 else cell.when_unknown
    if cell.is_lower_bound and isinstance(cell.value, timedelta) and cell.value < _MINUTE:
        return "too early to tell"
    bound = "more than " if unit == Unit.DURATION else "at least "
    return (bound if cell.is_lower_bound else "") + written(cell.value, unit)


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def written(value: Value, unit: Unit) -> str:
    match value:
        case str():
            return value
        case timedelta():
            return _duration(value)
        case _:
            return _share(value) if unit == Unit.SHARE else f"{value:,.0f}"


def address_of(cell: Cell, repository: Repository) -> str:
    return f"{repository.get_absolute_url()}?{urlencode({'q': cell.search})}" if cell.search else cell.address


def _share(share: float) -> str:
    """Rounding never turns some into none, or most into all."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _duration(span: timedelta) -> str:
    """Rounded down, so that "more than" stays true."""
    if span < _HOUR:
        return f"{span // _MINUTE}\N{NO-BREAK SPACE}min"
    length, name = (_HOUR, "h") if span < 2 * _DAY else (_DAY, "d")
    amount = span * 10 // length / 10 if span < 10 * length else span // length
    return f"{amount:g}\N{NO-BREAK SPACE}{name}"

from django import template

from reviewhub.web.charts import Drawing
from reviewhub.web.plots import Plot

register = template.Library()


@register.filter
def over_time(drawing: Drawing) -> Plot:
    return Plot(drawing)


@register.filter
def percent(position: float) -> str:
    return f"{position:.2f}%"

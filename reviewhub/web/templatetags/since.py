from django import template

from reviewhub.reports.since import progress_of

register = template.Library()
register.filter(progress_of)

from django.urls import path

from reviewhub.web.views import related

urlpatterns = [
    path("pulls/related", related.groups, name="related"),
    path("pulls/related/told-apart", related.told_apart, name="told-apart"),
    path("pulls/related/decide", related.decide, name="decide-on-duplicates"),
    path("pulls/related/undo", related.undo, name="undo-on-duplicates"),
]

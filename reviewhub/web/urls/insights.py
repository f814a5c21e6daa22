from django.urls import path

from reviewhub.web.views import insights

urlpatterns = [
    path("insights", insights.first_tab, name="insights"),
    path("insights/<slug:slug>", insights.tab, name="insights-tab"),
    path("insights/<slug:slug>/<slug:key>.csv", insights.figure_csv, name="insights-csv"),
]

from django.urls import path

from reviewhub.web.views import insights, promises, rule_health

urlpatterns = [
    path("insights", insights.first_tab, name="insights"),
    path("insights/promises", promises.tab, name="promises"),
    path("insights/promises/rescue.csv", promises.rescue_csv, name="rescue-csv"),
    path("insights/rules", rule_health.tab, name="rule-health"),
    path("insights/rules/findings", rule_health.findings, name="rule-findings"),
    path("rules/switch", rule_health.switch, name="switch-rule"),
    path("insights/<slug:slug>", insights.tab, name="insights-tab"),
    path("insights/<slug:slug>/<slug:key>.csv", insights.figure_csv, name="insights-csv"),
]

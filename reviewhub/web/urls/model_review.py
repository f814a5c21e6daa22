"""Below a pull request's address."""

from django.urls import path

from reviewhub.web.views.actions import model_reviews

urlpatterns = [
    path("ask-model", model_reviews.ask, name="ask-model"),
    path("model-review", model_reviews.progress, name="model-review"),
    path("confirm-finding", model_reviews.confirm, name="confirm-finding"),
    path("unconfirm-finding", model_reviews.unconfirm, name="unconfirm-finding"),
]

"""Below a pull request's address."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []

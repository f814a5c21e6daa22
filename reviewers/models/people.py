from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower


class PersonManager(BaseUserManager["Person"]):
    def with_handle(self, handle: str) -> models.QuerySet["Person"]:
        return self.alias(folded=Lower("handle")).exclude(handle="").filter(folded=handle.lower())

    def called(self, text: str) -> models.QuerySet["Person"]:
        """Whoever is shown as `text`: by handle, or by name where there is no handle.

        The one with the handle comes first, as anyone can give git any name.
        """
        name = text.strip().removeprefix("@")
        namesakes = self.filter(Q(pk__in=self.with_handle(name)) | Q(handle="", name__iexact=name))
        return namesakes.order_by("-handle", "pk")


class Person(AbstractBaseUser):
    """Anyone that ReviewHub has heard of, whether or not they ever sign in."""

    # Nobody signs in by name: a handle can pass from one account to another.
    USERNAME_FIELD = "id"

    handle = models.CharField(max_length=100, blank=True, help_text="Empty for a plain name from git.")
    name = models.CharField(max_length=200, blank=True)
    github_id = models.BigIntegerField(null=True, blank=True, unique=True)
    is_bot = models.BooleanField(default=False)
    is_machine_user = models.BooleanField(default=False, help_text="An admin has said that it is a bot.")
    is_admin = models.BooleanField(default=False)

    objects: ClassVar[PersonManager] = PersonManager()

    class Meta:
        verbose_name_plural = "people"
        constraints = [
            models.UniqueConstraint(Lower("handle"), condition=~Q(handle=""), name="one_person_per_handle")
        ]

    def __str__(self) -> str:
        return self.handle or self.name


class Address(models.Model):
    """An e-mail address that a person's commits carry, in lower case."""

    email = models.CharField(max_length=254, unique=True)
    person = models.ForeignKey(Person, models.CASCADE, related_name="addresses")

    class Meta:
        verbose_name_plural = "addresses"

    def __str__(self) -> str:
        return self.email

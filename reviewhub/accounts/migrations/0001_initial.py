import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("pulls", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_at", models.DateTimeField(blank=True, null=True)),
                (
                    "uploads_to",
                    models.ForeignKey(
                        blank=True,
                        help_text="It may upload tools' results there, and do nothing else.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.repository",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GitHubToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="github_token",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("github_id", models.BigIntegerField(help_text="The account that it acts as.")),
                ("key_id", models.CharField(help_text="Tells which key encrypted it.", max_length=16)),
                ("encrypted_access", models.TextField()),
                ("encrypted_refresh", models.TextField()),
                (
                    "expires_at",
                    models.DateTimeField(blank=True, help_text="When it must be refreshed.", null=True),
                ),
                (
                    "ends_at",
                    models.DateTimeField(
                        blank=True, help_text="When it can no longer be refreshed.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("anonymous_reading", models.BooleanField(default=True)),
                (
                    "encrypted_credentials",
                    models.TextField(blank=True, help_text="JSON, by the name of each setting."),
                ),
                (
                    "key_id",
                    models.CharField(blank=True, help_text="Tells which key encrypted them.", max_length=16),
                ),
            ],
            options={
                "verbose_name_plural": "site settings",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_row_of_site_settings")
                ],
            },
        ),
    ]

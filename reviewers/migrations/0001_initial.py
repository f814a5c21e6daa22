import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "handle",
                    models.CharField(
                        blank=True, help_text="Empty for a plain name from git.", max_length=100
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("github_id", models.BigIntegerField(blank=True, null=True, unique=True)),
                ("is_bot", models.BooleanField(default=False)),
                (
                    "is_machine_user",
                    models.BooleanField(default=False, help_text="An admin has said that it is a bot."),
                ),
                ("is_admin", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "people",
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("handle"),
                        condition=models.Q(("handle", ""), _negated=True),
                        name="one_person_per_handle",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Roster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=250)),
                ("imported_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Address",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.CharField(max_length=254, unique=True)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addresses",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "addresses",
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="reviewers.roster",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("reviewer", "Reviewer"),
                            ("committer", "Committer"),
                            ("emeritus", "Emeritus"),
                        ],
                        max_length=10,
                    ),
                ),
                ("organisation", models.CharField(blank=True, max_length=200)),
                (
                    "listed_areas",
                    models.JSONField(blank=True, default=list, help_text="As the last import had them."),
                ),
                (
                    "own_areas",
                    models.JSONField(blank=True, default=list, help_text="As last saved on their profile."),
                ),
                (
                    "dropped_areas",
                    models.JSONField(blank=True, default=list, help_text="Listed, and removed there."),
                ),
                (
                    "declined_areas",
                    models.JSONField(blank=True, default=list, help_text="Proposed, and turned down."),
                ),
                (
                    "capacity",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="The most open pull requests to hold at once. Empty for no limit.",
                        null=True,
                    ),
                ),
                ("accepts_suggestions", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("roster", "person"), name="one_membership_per_roster")
                ],
            },
        ),
        migrations.CreateModel(
            name="Nomination",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="nominations",
                        to="reviewers.roster",
                    ),
                ),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="nominations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("confirmed", "Confirmed"), ("withdrawn", "Withdrawn")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("case", models.JSONField(help_text="What was written under each head.")),
                (
                    "evidence",
                    models.JSONField(blank=True, help_text="As it stood when it was confirmed.", null=True),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Sig",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sigs",
                        to="reviewers.roster",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
            ],
            options={
                "verbose_name": "SIG",
                "constraints": [models.UniqueConstraint(fields=("roster", "name"), name="one_sig_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Thresholds",
            fields=[
                (
                    "roster",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="reviewers.roster",
                    ),
                ),
                ("merged", models.PositiveSmallIntegerField()),
                ("reviewed", models.PositiveSmallIntegerField()),
                ("reviewed_alone", models.PositiveSmallIntegerField()),
            ],
            options={
                "verbose_name_plural": "thresholds",
            },
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absences",
                        to="reviewers.member",
                    ),
                ),
                ("first_day", models.DateField()),
                ("last_day", models.DateField()),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("last_day__gte", models.F("first_day"))),
                        name="absence_runs_forwards",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listings",
                        to="reviewers.member",
                    ),
                ),
                (
                    "file",
                    models.TextField(
                        blank=True, help_text="The key of a followed file. Empty for any other import."
                    ),
                ),
                ("is_about_committers", models.BooleanField()),
                ("handle", models.CharField(help_text="As the list had it, in lower case.", max_length=100)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("reviewer", "Reviewer"),
                            ("committer", "Committer"),
                            ("emeritus", "Emeritus"),
                        ],
                        help_text="Empty once taken out.",
                        max_length=10,
                    ),
                ),
                ("areas", models.JSONField(blank=True, default=list)),
                ("addresses", models.JSONField(blank=True, default=list)),
                ("organisation", models.CharField(blank=True, max_length=200)),
                ("capacity", models.PositiveSmallIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="NominationStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "nomination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="reviewers.nomination",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("nominated", "made the nomination"),
                            ("supported", "supported it"),
                            ("took_back", "took their support back"),
                            ("confirmed", "confirmed it"),
                            ("withdrew", "withdrew it"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "organisation",
                    models.CharField(blank=True, help_text="The actor's, at the time.", max_length=200),
                ),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Area",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="areas",
                        to="reviewers.roster",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "slug",
                    models.SlugField(allow_unicode=True, help_text="Its name in a search.", max_length=200),
                ),
                ("spellings", models.JSONField(blank=True, default=list)),
                (
                    "paths",
                    models.JSONField(blank=True, default=list, help_text="Patterns, as in CODEOWNERS."),
                ),
                ("title_tags", models.JSONField(blank=True, default=list)),
                ("labels", models.JSONField(blank=True, default=list)),
                (
                    "given",
                    models.JSONField(
                        blank=True, default=dict, help_text="The lists above, as last declared, by giver."
                    ),
                ),
                (
                    "sig",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="areas",
                        to="reviewers.sig",
                    ),
                ),
                (
                    "former_names",
                    models.JSONField(blank=True, default=list, help_text="From before a rename or a merge."),
                ),
                (
                    "is_confirmed",
                    models.BooleanField(default=False, help_text="A person has edited it, or relied on it."),
                ),
                (
                    "is_removed",
                    models.BooleanField(default=False, help_text="Kept, so that nothing makes it again."),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("roster", "slug"), name="one_area_per_slug")],
            },
        ),
        migrations.CreateModel(
            name="ListedOwner",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviewers.area"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviewers.member"
                    ),
                ),
                ("file", models.TextField(blank=True, help_text="As in a listing.")),
                (
                    "was_owner",
                    models.BooleanField(help_text="Before any import said so. Then none takes it away."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="areas",
            field=models.ManyToManyField(blank=True, related_name="members", to="reviewers.area"),
        ),
        migrations.AddField(
            model_name="sig",
            name="members",
            field=models.ManyToManyField(blank=True, related_name="sigs", to="reviewers.member"),
        ),
        migrations.AddField(
            model_name="area",
            name="owners",
            field=models.ManyToManyField(blank=True, related_name="owned_areas", to="reviewers.member"),
        ),
    ]

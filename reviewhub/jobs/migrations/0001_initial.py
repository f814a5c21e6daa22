import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("duty", models.CharField(help_text="A lane, or the schedule.", max_length=10)),
                ("host", models.CharField(max_length=255)),
                (
                    "git_version",
                    models.CharField(blank=True, help_text="Empty if it has no git.", max_length=40),
                ),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=40)),
                ("subject", models.BigIntegerField(help_text="The id that the handler is called with.")),
                (
                    "scope",
                    models.CharField(
                        blank=True, help_text="Lets a caller wait for related jobs.", max_length=100
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("quick", "Quick"),
                            ("bulk", "Bulk"),
                            ("model", "Model"),
                            ("slack", "Slack"),
                        ],
                        max_length=10,
                    ),
                ),
                ("priority", models.SmallIntegerField()),
                (
                    "order",
                    models.FloatField(default=0, help_text="Within a priority, the lowest runs first."),
                ),
                (
                    "group",
                    models.CharField(
                        blank=True, help_text="Jobs of one group run one at a time.", max_length=100
                    ),
                ),
                (
                    "pauses_group",
                    models.BooleanField(default=False, help_text="The whole group waits for run_after."),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("failed", "Failed")],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("run_after", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "is_wanted",
                    models.BooleanField(default=True, help_text="Asked for since it last started."),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=200)),
                ("lease", models.UUIDField(blank=True, null=True)),
                ("lease_ends", models.DateTimeField(blank=True, null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "failed_at",
                    models.DateTimeField(blank=True, help_text="When it was last given up.", null=True),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["lane", "state", "priority", "order"], name="next_job")],
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "subject"), name="one_job_per_subject"),
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running"), models.Q(("group", ""), _negated=True)),
                        fields=("group",),
                        name="one_running_job_per_group",
                    ),
                ],
            },
        ),
    ]

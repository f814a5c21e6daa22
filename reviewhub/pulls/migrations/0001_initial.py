import datetime

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from reviewhub.pulls.migrations._operations import CreateAllModels


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("reviewers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    steps = [
        migrations.CreateModel(
            name="Repository",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("full_name", models.CharField(help_text="owner/name", max_length=250)),
                ("former_name", models.CharField(blank=True, max_length=250)),
                ("source", models.CharField(choices=[("github", "GitHub"), ("git", "git")], max_length=10)),
                ("location", models.TextField(help_text="The URL or folder that git reads.")),
                ("github_id", models.BigIntegerField(blank=True, null=True, unique=True)),
                ("default_branch", models.TextField(blank=True)),
                ("is_public", models.BooleanField(default=False)),
                (
                    "is_removed",
                    models.BooleanField(
                        default=False, help_text="It is hidden while a job deletes its rows."
                    ),
                ),
                (
                    "reads_reviews",
                    models.BooleanField(default=False, help_text="The source gives reviews and checks."),
                ),
                (
                    "default_branch_checks",
                    models.JSONField(blank=True, default=dict, help_text="Each one's state, by name."),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="repositories",
                        to="reviewers.roster",
                    ),
                ),
                (
                    "routing_epoch",
                    models.PositiveIntegerField(default=1, help_text="Rises when all suggestions go stale."),
                ),
                (
                    "staging_epoch",
                    models.PositiveIntegerField(default=1, help_text="Rises when all stages go stale."),
                ),
                (
                    "recounted_for",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The members whose part in closed pull requests is counted.",
                    ),
                ),
                (
                    "workflow",
                    models.JSONField(
                        blank=True, default=dict, help_text="What its standards set of the turn rules."
                    ),
                ),
                (
                    "areas_fingerprint",
                    models.CharField(blank=True, help_text="Of the areas last adopted.", max_length=64),
                ),
                (
                    "auto_assigns_since",
                    models.DateTimeField(blank=True, help_text="Empty while that is off.", null=True),
                ),
                (
                    "history_wanted_since",
                    models.DateTimeField(
                        blank=True,
                        help_text="How far back an admin wants closed pull requests read.",
                        null=True,
                    ),
                ),
                (
                    "writes_since",
                    models.DateTimeField(blank=True, help_text="Empty while writing is off.", null=True),
                ),
                (
                    "ci_trigger",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("label", "Add a label"),
                            ("comment", "Post an exact comment"),
                            ("dispatch", "Dispatch a workflow"),
                            ("rerun", "Re-run the head's workflows"),
                            ("approve_run", "Approve a fork's waiting runs"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "ci_argument",
                    models.CharField(
                        blank=True, help_text="The label, comment or workflow file.", max_length=200
                    ),
                ),
                (
                    "ci_input",
                    models.CharField(
                        blank=True, help_text="The input that takes the number.", max_length=100
                    ),
                ),
                (
                    "ready_label",
                    models.CharField(blank=True, help_text="Kept in step with the stage.", max_length=50),
                ),
                (
                    "status_report",
                    models.CharField(
                        blank=True,
                        choices=[("comment", "One comment, edited in place"), ("check", "One check run")],
                        max_length=10,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "repositories",
                "ordering": [django.db.models.functions.text.Lower("full_name")],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("full_name"), name="one_repository_per_name"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SlackWebhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(help_text="A digest of the address.", max_length=64, unique=True),
                ),
                ("encrypted_url", models.TextField()),
                ("key_id", models.CharField(help_text="Tells which key encrypted it.", max_length=16)),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why it takes no messages. Empty while it does."),
                ),
                (
                    "free_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="No request starts before this."
                    ),
                ),
                (
                    "recent",
                    models.JSONField(
                        blank=True, default=list, help_text="The times of the last few requests."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WritePace",
            fields=[
                (
                    "holder",
                    models.BigIntegerField(
                        help_text="Everyone, or a person with their own token.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "recent",
                    models.JSONField(
                        blank=True, default=list, help_text="The times of the last hour's writes."
                    ),
                ),
                ("paused_until", models.DateTimeField(blank=True, null=True)),
                (
                    "setbacks",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Since the last write that arrived."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BaseBranch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="base_branches",
                        to="pulls.repository",
                    ),
                ),
                ("name", models.TextField()),
                ("tip", models.CharField(max_length=64)),
                ("code_owners", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "name"), name="one_branch_per_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="Checkup",
            fields=[
                (
                    "repository",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="pulls.repository",
                    ),
                ),
                ("at", models.DateTimeField()),
                ("error", models.TextField(blank=True, help_text="Why nothing could be found out.")),
                (
                    "unreadable",
                    models.JSONField(
                        blank=True, default=list, help_text="Permissions, as GitHub names them."
                    ),
                ),
                (
                    "unwritable",
                    models.JSONField(blank=True, default=list, help_text="Of those that writing would need."),
                ),
                (
                    "quotas",
                    models.JSONField(
                        blank=True, default=list, help_text="Empty if the server sets no limit."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Commit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="commits",
                        to="pulls.repository",
                    ),
                ),
                ("sha", models.CharField(max_length=64)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("pull_number", models.PositiveIntegerField(blank=True, null=True)),
                ("title", models.TextField(blank=True)),
                ("paths", models.JSONField(default=list)),
                ("at", models.DateTimeField()),
                (
                    "reviewers",
                    models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "sha"), name="one_commit_per_sha")
                ],
            },
        ),
        migrations.CreateModel(
            name="CommittedStandards",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="committed_standards",
                        to="pulls.repository",
                    ),
                ),
                ("branch", models.TextField()),
                (
                    "text",
                    models.TextField(blank=True, help_text="The last valid version. Empty if there is none."),
                ),
                (
                    "mistake",
                    models.TextField(blank=True, help_text="What is wrong with the present version."),
                ),
            ],
            options={
                "verbose_name_plural": "committed standards",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("repository", "branch"), name="one_standards_file_per_branch"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Hint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hints",
                        to="pulls.repository",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("pull", "Pull"), ("checks", "Checks"), ("issue", "Issue")], max_length=10
                    ),
                ),
                ("number", models.PositiveIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "kind", "number"), name="one_hint_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="IssueSync",
            fields=[
                (
                    "repository",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="issue_sync",
                        serialize=False,
                        to="pulls.repository",
                    ),
                ),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, help_text="When all that is open was known.", null=True),
                ),
                (
                    "open_total",
                    models.PositiveIntegerField(blank=True, help_text="As GitHub counts them.", null=True),
                ),
                ("problem", models.TextField(blank=True, help_text="Why the latest pass stopped short.")),
                ("page_size", models.PositiveSmallIntegerField(default=100)),
                (
                    "has_token",
                    models.BooleanField(default=False, help_text="A cursor is of no use once this changes."),
                ),
                ("changes_cursor", models.TextField(blank=True)),
                (
                    "watermark",
                    models.DateTimeField(
                        blank=True, help_text="All changes before it are stored.", null=True
                    ),
                ),
                ("next_watermark", models.DateTimeField(blank=True, null=True)),
                (
                    "caught_up_at",
                    models.DateTimeField(
                        blank=True, help_text="By our clock, unlike a watermark.", null=True
                    ),
                ),
                (
                    "sweep_started_at",
                    models.DateTimeField(blank=True, help_text="Emptied to ask for another.", null=True),
                ),
                ("steps", models.JSONField(blank=True, default=list, help_text="What remains of this one.")),
                ("cursor", models.TextField(blank=True)),
                ("read_in_step", models.PositiveIntegerField(default=0)),
                (
                    "swept_at",
                    models.DateTimeField(
                        blank=True, help_text="When all open ones were last listed.", null=True
                    ),
                ),
                (
                    "first_read_at",
                    models.DateTimeField(blank=True, help_text="With the latest closed ones.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="pulls.repository",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "name"), name="one_label_per_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="ModelReply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_replies",
                        to="pulls.repository",
                    ),
                ),
                (
                    "key",
                    models.CharField(help_text="A digest of the endpoint and the request.", max_length=64),
                ),
                ("text", models.TextField()),
                ("used_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "model replies",
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "key"), name="one_reply_per_request")
                ],
            },
        ),
        migrations.CreateModel(
            name="ModelSetup",
            fields=[
                (
                    "repository",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="model_setup",
                        serialize=False,
                        to="pulls.repository",
                    ),
                ),
                ("url", models.CharField(max_length=500)),
                ("name", models.CharField(max_length=200)),
                ("encrypted_key", models.TextField(blank=True)),
                (
                    "key_id",
                    models.CharField(blank=True, help_text="Tells which key encrypted it.", max_length=16),
                ),
                ("context_tokens", models.PositiveIntegerField()),
                ("timeout_seconds", models.PositiveIntegerField()),
                ("daily_tokens", models.PositiveBigIntegerField()),
                (
                    "stages",
                    models.JSONField(
                        blank=True, default=list, help_text="In these, it reviews without being asked."
                    ),
                ),
                (
                    "checked_at",
                    models.DateTimeField(blank=True, help_text="Empty while a test is under way.", null=True),
                ),
                ("problem", models.TextField(blank=True, help_text="What the last test or review ran into.")),
                (
                    "paused_until",
                    models.DateTimeField(blank=True, help_text="Only unasked reviews wait.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelUsage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_usage",
                        to="pulls.repository",
                    ),
                ),
                ("day", models.DateField(help_text="In UTC.")),
                (
                    "tokens",
                    models.BigIntegerField(
                        default=0, help_text="With those set aside for requests under way."
                    ),
                ),
                ("requests", models.PositiveIntegerField(default=0)),
                ("cache_hits", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["-day"],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "day"), name="one_usage_per_day")
                ],
            },
        ),
        migrations.CreateModel(
            name="ReadAccess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="readers",
                        to="pulls.repository",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="read_access",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("can_read", models.BooleanField()),
                ("checked_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("person", "repository"), name="one_answer_per_reader")
                ],
            },
        ),
        migrations.CreateModel(
            name="RosterFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="roster_files",
                        to="pulls.repository",
                    ),
                ),
                ("path", models.CharField(max_length=500)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("reviewer", "Reviewer"),
                            ("committer", "Committer"),
                            ("emeritus", "Emeritus"),
                        ],
                        help_text="Empty if the file says.",
                        max_length=10,
                    ),
                ),
                (
                    "version",
                    models.CharField(
                        blank=True, help_text="What was last read, and for which roster.", max_length=100
                    ),
                ),
                (
                    "read_at",
                    models.DateTimeField(blank=True, help_text="When it last was imported.", null=True),
                ),
                ("problem", models.TextField(blank=True, help_text="Why it cannot be read now.")),
                ("warnings", models.JSONField(blank=True, default=list)),
            ],
            options={
                "ordering": ["path"],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "path"), name="one_roster_file_per_path")
                ],
            },
        ),
        migrations.CreateModel(
            name="StandardsChoice",
            fields=[
                (
                    "repository",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="pulls.repository",
                    ),
                ),
                ("name", models.CharField(help_text="Of the pack or the file.", max_length=200)),
                ("text", models.TextField(blank=True, help_text="Null for a pack.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SwitchedOffRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="switched_off_rules",
                        to="pulls.repository",
                    ),
                ),
                ("rule", models.CharField(max_length=100)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["rule"],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "rule"), name="one_switch_per_rule")
                ],
            },
        ),
        migrations.CreateModel(
            name="SyncState",
            fields=[
                (
                    "repository",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="sync",
                        serialize=False,
                        to="pulls.repository",
                    ),
                ),
                ("started_at", models.DateTimeField(blank=True, help_text="Of the latest pass.", null=True)),
                (
                    "finished_at",
                    models.DateTimeField(blank=True, help_text="Of the latest whole pass.", null=True),
                ),
                (
                    "open_total",
                    models.PositiveIntegerField(
                        blank=True, help_text="As the source counts them.", null=True
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("failed_at", models.DateTimeField(blank=True, null=True)),
                ("paused_until", models.DateTimeField(blank=True, help_text="By a rate limit.", null=True)),
                ("pauses_in_a_row", models.PositiveSmallIntegerField(default=0)),
                (
                    "history_since",
                    models.DateTimeField(
                        blank=True,
                        help_text="All that ended after it are stored. Empty if all or none are.",
                        null=True,
                    ),
                ),
                (
                    "has_older_pulls",
                    models.BooleanField(
                        blank=True,
                        help_text="More can be read. Empty until closed ones have been read.",
                        null=True,
                    ),
                ),
                ("steps", models.JSONField(blank=True, default=list, help_text="What remains of this pass.")),
                ("cursor", models.TextField(blank=True)),
                (
                    "closed_cursor",
                    models.TextField(blank=True, help_text="Kept between passes, to read further back."),
                ),
                ("read_in_step", models.PositiveIntegerField(default=0)),
                ("page_size", models.PositiveSmallIntegerField(default=25)),
                (
                    "watermark",
                    models.DateTimeField(
                        blank=True, help_text="All changes before it are stored.", null=True
                    ),
                ),
                ("next_watermark", models.DateTimeField(blank=True, null=True)),
                ("swept_at", models.DateTimeField(blank=True, null=True)),
                (
                    "unread_numbers",
                    models.JSONField(blank=True, default=list, help_text="Pull requests to ask for again."),
                ),
                (
                    "default_branch_summary",
                    models.TextField(blank=True, help_text="Of its checks, when they were read."),
                ),
                (
                    "has_merge_refs",
                    models.BooleanField(default=False, help_text="Stays set when the last one goes."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrackRecord",
            fields=[
                (
                    "repository",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="pulls.repository",
                    ),
                ),
                ("replayed_at", models.DateTimeField()),
                ("reviews", models.PositiveIntegerField(help_text="How many were stored then.")),
                ("weights", models.JSONField(default=dict, help_text="By signal.")),
                ("scored_from", models.DateTimeField(blank=True, null=True)),
                (
                    "figures",
                    models.JSONField(default=dict, help_text="By method. Empty if nothing could be scored."),
                ),
                (
                    "examples",
                    models.JSONField(default=list, help_text="The latest changes, with picks and reviewers."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="pulls.repository",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("head", models.CharField(max_length=64)),
                ("name", models.CharField(help_text="The tool, with its category.", max_length=200)),
                ("run", models.TextField(help_text="A `ToolRun` as JSON.")),
                ("size", models.PositiveIntegerField(help_text="Of `run`.")),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("repository", "number", "head", "name"), name="one_upload_per_head_and_tool"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SlackChannel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="slack_channels",
                        to="pulls.repository",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="channels",
                        to="pulls.slackwebhook",
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Only a label: the webhook decides where messages go.", max_length=81
                    ),
                ),
                ("feeds", models.JSONField(blank=True, default=list)),
                (
                    "hand_offs_since",
                    models.DateTimeField(blank=True, help_text="Empty while it takes none.", null=True),
                ),
                ("digest_time", models.TimeField(default=datetime.time(9, 0))),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "next_digest_at",
                    models.DateTimeField(blank=True, help_text="Empty while it takes none.", null=True),
                ),
                ("last_digest_day", models.DateField(blank=True, help_text="In its time zone.", null=True)),
                (
                    "sigs",
                    models.ManyToManyField(
                        blank=True, help_text="It gets their questions.", related_name="+", to="reviewers.sig"
                    ),
                ),
            ],
            options={
                "ordering": ["name", "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "webhook"), name="one_channel_per_webhook")
                ],
            },
        ),
        migrations.CreateModel(
            name="FileList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "branch",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.basebranch"
                    ),
                ),
                ("paths", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Issue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="issues",
                        to="pulls.repository",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "github_id",
                    models.BigIntegerField(
                        blank=True, help_text="Names the original of a duplicate.", null=True
                    ),
                ),
                ("title", models.TextField()),
                ("body", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty if deleted.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="issues",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("closed", "Closed"), ("gone", "Deleted or moved")],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "comment_count",
                    models.PositiveIntegerField(blank=True, help_text="Empty if unknown.", null=True),
                ),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "closing_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("completed", "Completed"),
                            ("not_planned", "Not planned"),
                            ("duplicate", "Duplicate"),
                        ],
                        help_text="Empty if it is open, or gives none.",
                        max_length=20,
                    ),
                ),
                (
                    "last_seen_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When its source last gave it."
                    ),
                ),
                (
                    "advised_at",
                    models.DateTimeField(blank=True, help_text="Empty until it has had advice.", null=True),
                ),
                (
                    "needs_indexing",
                    models.BooleanField(default=True, help_text="Its text has changed since."),
                ),
                (
                    "needs_advice",
                    models.BooleanField(default=True, help_text="Counts only while it is open."),
                ),
                (
                    "advice_basis",
                    models.CharField(
                        blank=True, help_text="A digest of what else it rests on.", max_length=64
                    ),
                ),
                ("labels", models.ManyToManyField(blank=True, related_name="issues", to="pulls.label")),
                (
                    "assignees",
                    models.ManyToManyField(
                        blank=True, related_name="assigned_issues", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=[
                            "repository",
                            "state",
                            "created_at",
                            "number",
                            "updated_at",
                            "closed_at",
                            "advised_at",
                            "comment_count",
                            "id",
                        ],
                        name="issue_queue",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "number"), name="one_issue_per_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="PullRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pulls",
                        to="pulls.repository",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.TextField()),
                ("body", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty if deleted.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pulls",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("closed", "Closed"), ("merged", "Merged")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("is_draft", models.BooleanField(default=False)),
                ("base_branch", models.TextField()),
                ("head_branch", models.TextField(blank=True)),
                ("head", models.CharField(max_length=64)),
                ("merge_commit", models.CharField(blank=True, max_length=64)),
                (
                    "has_conflict",
                    models.BooleanField(blank=True, help_text="The last known answer.", null=True),
                ),
                ("conflict_seen_at", models.DateTimeField(blank=True, null=True)),
                (
                    "past_conflicts",
                    models.JSONField(blank=True, default=list, help_text="Each one's start and end."),
                ),
                (
                    "github_gate",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("approved", "Open"),
                            ("changes_requested", "Blocked"),
                            ("review_required", "Waiting"),
                        ],
                        max_length=20,
                    ),
                ),
                ("merges_itself", models.BooleanField(default=False, help_text="Auto-merge is on.")),
                ("open_threads", models.PositiveIntegerField(default=0)),
                (
                    "has_all_reviews",
                    models.BooleanField(default=False, help_text="They were once fetched completely."),
                ),
                (
                    "masked_in_description",
                    models.JSONField(blank=True, default=list, help_text="The kinds of credential."),
                ),
                (
                    "secret_digests",
                    models.JSONField(blank=True, default=dict, help_text="With each secret's length."),
                ),
                (
                    "past_echoes",
                    models.JSONField(
                        blank=True, default=list, help_text="GitHub's ids of our pruned writes."
                    ),
                ),
                ("sync_problem", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("first_seen_at", models.DateTimeField(auto_now_add=True)),
                ("last_seen_at", models.DateTimeField(auto_now_add=True)),
                (
                    "paths",
                    models.JSONField(blank=True, help_text="Empty until the diff has been read.", null=True),
                ),
                ("added", models.PositiveIntegerField(blank=True, null=True)),
                ("removed", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "analysis",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("done", "Done"),
                            ("partial", "Partial"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("p0", models.PositiveIntegerField(blank=True, null=True)),
                ("p1", models.PositiveIntegerField(blank=True, null=True)),
                ("p2", models.PositiveIntegerField(blank=True, null=True)),
                ("p3", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("needs_reviewer", "Needs a reviewer"),
                            ("in_review", "In review"),
                            ("re_review", "Re-review"),
                            ("waiting_on_author", "Waiting on author"),
                            ("ready_for_committer", "Ready for a committer"),
                            ("approved", "Approved"),
                            ("on_hold", "On hold"),
                            ("draft", "Draft"),
                            ("unknown", "Unknown"),
                            ("merged", "Merged"),
                            ("closed", "Closed"),
                        ],
                        default="unknown",
                        max_length=20,
                    ),
                ),
                ("waiting_since", models.DateTimeField(blank=True, null=True)),
                ("wait_is_estimate", models.BooleanField(default=False)),
                (
                    "urgency",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "On time"),
                            (1, "Update due"),
                            (2, "Overdue"),
                            (3, "Going stale"),
                            (4, "Long stale"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "owed_since",
                    models.DateTimeField(blank=True, help_text="Of the project's longest turn.", null=True),
                ),
                (
                    "owed_urgency",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "On time"),
                            (1, "Update due"),
                            (2, "Overdue"),
                            (3, "Going stale"),
                            (4, "Long stale"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "staleness",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Safe"),
                            (1, "Idle for nearly as long as the bot allows"),
                            (2, "Marked as stale"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "ci",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("passed", "CI passed"),
                            ("failed", "CI failed"),
                            ("failed_on_base", "CI red on the base too"),
                            ("needs_permission", "Needs CI permission"),
                            ("running", "CI running"),
                            ("not_run", "CI not run"),
                        ],
                        help_text="Empty if unknown, or there is none.",
                        max_length=20,
                    ),
                ),
                (
                    "remarks",
                    models.JSONField(
                        blank=True, default=list, help_text="What the stage alone does not tell."
                    ),
                ),
                (
                    "code_owners",
                    models.JSONField(blank=True, default=list, help_text="The CODEOWNERS lines that apply."),
                ),
                (
                    "uncovered_owners",
                    models.JSONField(blank=True, default=list, help_text="Those with no owner's approval."),
                ),
                ("first_response_at", models.DateTimeField(blank=True, null=True)),
                (
                    "with_project_since",
                    models.DateTimeField(blank=True, help_text="Empty while it is not.", null=True),
                ),
                ("with_project_before", models.DurationField(default=datetime.timedelta)),
                (
                    "last_trial_merge",
                    models.CharField(blank=True, help_text="The base's tip, then the head.", max_length=128),
                ),
                (
                    "outcome_fingerprint",
                    models.CharField(blank=True, help_text="Of the turn rules' last.", max_length=64),
                ),
                ("staged_epoch", models.PositiveIntegerField(default=0)),
                (
                    "awaits_recount",
                    models.BooleanField(default=False, help_text="One who took part has joined the roster."),
                ),
                ("routed_epoch", models.PositiveIntegerField(default=0)),
                (
                    "concluded_at",
                    models.DateTimeField(blank=True, help_text="When its row last changed.", null=True),
                ),
                ("labels", models.ManyToManyField(blank=True, related_name="pulls", to="pulls.label")),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=[
                            "repository",
                            "state",
                            "stage",
                            "number",
                            "author",
                            "has_conflict",
                            "ci",
                            "waiting_since",
                            "owed_since",
                            "urgency",
                            "analysis",
                            "routed_epoch",
                            "p0",
                            "p1",
                            "p2",
                            "p3",
                            "added",
                            "removed",
                            "created_at",
                            "updated_at",
                        ],
                        name="pulls_at_a_glance",
                    ),
                    models.Index(fields=["repository", "state", "author"], name="pulls_by_author"),
                    models.Index(fields=["repository", "concluded_at"], name="pulls_lately_changed"),
                    models.Index(
                        condition=models.Q(("awaits_recount", True)),
                        fields=["repository", "closed_at"],
                        name="recounts",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("repository", "number"), name="one_pull_per_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="IssueArea",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "issue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="areas", to="pulls.issue"
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="issues",
                        to="reviewers.area",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="IssueTerm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.repository",
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.issue"
                    ),
                ),
                ("term", models.TextField()),
            ],
            options={
                "indexes": [models.Index(fields=["repository", "term", "issue"], name="issues_by_term")],
            },
        ),
        migrations.CreateModel(
            name="LabelSuggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "issue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggested_labels",
                        to="pulls.issue",
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.label"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="LikelyOriginal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "issue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="likely_originals",
                        to="pulls.issue",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="likely_repeats",
                        to="pulls.issue",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="PersonSuggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "issue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggested_people",
                        to="pulls.issue",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="StoredGist",
            fields=[
                (
                    "issue",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="pulls.issue",
                    ),
                ),
                ("content", models.JSONField(help_text="A `Gist`.")),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("request", "Request"), ("claim", "Claim"), ("code_owner", "Code Owner")],
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("here", "ReviewHub"),
                            ("source", "GitHub or git"),
                            ("command", "The command line"),
                            ("automatic", "ReviewHub itself"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
            options={
                "ordering": ["at", "pk"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pull", "person", "origin"), name="one_assignment_per_origin"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Dismissal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissals",
                        to="pulls.pullrequest",
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("place_keys", models.JSONField(default=list, help_text="The places that were shown.")),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("reason", models.TextField()),
                ("at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "fingerprint"), name="one_dismissal_per_finding")
                ],
            },
        ),
        migrations.CreateModel(
            name="HeadChecks",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="pulls.pullrequest",
                    ),
                ),
                ("head", models.CharField(max_length=64)),
                (
                    "summary",
                    models.TextField(blank=True, help_text="GitHub's, as it was when the runs were read."),
                ),
                ("stored_runs", models.JSONField(blank=True, default=list)),
            ],
            options={
                "verbose_name_plural": "head checks",
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "head"), name="one_set_of_checks_per_head")
                ],
            },
        ),
        migrations.CreateModel(
            name="IndexEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.pullrequest",
                    ),
                ),
                ("family", models.CharField(max_length=10)),
                ("key", models.BigIntegerField(help_text="A hash, of the repository and the family too.")),
            ],
            options={
                "verbose_name_plural": "index entries",
                "indexes": [models.Index(fields=["key", "pull"], name="holders_of_a_key")],
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "family", "key"), name="one_entry_per_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="IssueLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="issue_links",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "other_repository",
                    models.CharField(blank=True, help_text="Empty for its own.", max_length=250),
                ),
                ("number", models.PositiveIntegerField(db_index=True)),
                ("position", models.PositiveSmallIntegerField()),
                ("closes", models.BooleanField(default=False)),
                (
                    "is_linked",
                    models.BooleanField(default=False, help_text="On GitHub, whatever the description says."),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="links",
                        to="pulls.issue",
                    ),
                ),
                ("is_pull", models.BooleanField(default=False)),
                ("problem", models.TextField(blank=True)),
                (
                    "checked_at",
                    models.DateTimeField(blank=True, help_text="Empty while it waits to be read.", null=True),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pull", "other_repository", "number"), name="one_link_per_issue"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LinkSearch",
            fields=[
                (
                    "pull",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link_search",
                        serialize=False,
                        to="pulls.pullrequest",
                    ),
                ),
                ("in_text_at", models.DateTimeField()),
                ("on_github_at", models.DateTimeField(blank=True, null=True)),
                (
                    "has_more",
                    models.BooleanField(default=False, help_text="It names more issues than are kept."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PullArea",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="areas",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="reviewers.area",
                    ),
                ),
                ("evidence", models.TextField()),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [models.UniqueConstraint(fields=("pull", "area"), name="one_match_per_area")],
            },
        ),
        migrations.CreateModel(
            name="Relation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.pullrequest"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.pullrequest"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("duplicate", "Duplicate"), ("conflict", "Conflict"), ("breaks", "Breaks")],
                        max_length=10,
                    ),
                ),
                (
                    "evidence",
                    models.JSONField(
                        help_text="Sentences that read alike from either side, the strongest first."
                    ),
                ),
                (
                    "paths",
                    models.JSONField(blank=True, default=list, help_text="The files where the two meet."),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second", "kind"), name="one_relation_per_pair"),
                    models.CheckConstraint(
                        condition=models.Q(("first", models.F("second")), _negated=True),
                        name="relation_of_two",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("approve", "Approved"),
                            ("request_changes", "Requested changes"),
                            ("comment", "Commented"),
                            ("dismissed", "Review dismissed"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "is_hand_off",
                    models.BooleanField(
                        default=False, help_text="Counts at the reviewer tier, whoever gave it."
                    ),
                ),
                ("body", models.TextField(blank=True)),
                ("opens_thread", models.BooleanField(default=False)),
                (
                    "remarks_on_code",
                    models.BooleanField(default=False, help_text="It says something in a thread."),
                ),
                (
                    "is_substantive",
                    models.BooleanField(default=False, editable=False, help_text="Judged on saving."),
                ),
                (
                    "head",
                    models.CharField(
                        blank=True, help_text="GitHub may forget it after a force-push.", max_length=64
                    ),
                ),
                ("at", models.DateTimeField()),
                ("github_id", models.CharField(blank=True, max_length=100)),
                (
                    "counts_on_github",
                    models.BooleanField(default=False, help_text="Its writer has write access there."),
                ),
                (
                    "former_verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("approve", "Approved"),
                            ("request_changes", "Requested changes"),
                            ("comment", "Commented"),
                            ("dismissed", "Review dismissed"),
                        ],
                        help_text="If dismissed.",
                        max_length=20,
                    ),
                ),
                ("dismissed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "dismissed_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "is_dismissed_by_push",
                    models.BooleanField(default=False, help_text="By GitHub's rule on stale reviews."),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("is_substantive", True)),
                        fields=["pull", "reviewer"],
                        name="substantive_reviews",
                    ),
                    models.Index(fields=["reviewer", "pull"], name="reviews_by_person"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("github_id", ""), _negated=True),
                        fields=("pull", "github_id"),
                        name="one_review_per_github_id",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ReviewThread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="threads",
                        to="pulls.pullrequest",
                    ),
                ),
                ("path", models.TextField()),
                ("line", models.PositiveIntegerField(blank=True, null=True)),
                ("opened_by", models.TextField()),
                ("text", models.TextField(blank=True)),
                ("comments", models.PositiveIntegerField()),
                ("people", models.JSONField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unanswered", "unanswered"),
                            ("answered", "answered"),
                            ("resolved", "resolved"),
                        ],
                        max_length=10,
                    ),
                ),
                ("url", models.TextField(blank=True)),
                ("at", models.DateTimeField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="pulls.pullrequest",
                    ),
                ),
                ("head", models.CharField(max_length=64)),
                ("base_branch", models.TextField()),
                (
                    "base",
                    models.CharField(
                        blank=True, help_text="The merge base, once it is known.", max_length=64
                    ),
                ),
                ("exact_fingerprint", models.CharField(blank=True, max_length=64)),
                ("changed_lines_fingerprint", models.CharField(blank=True, max_length=64)),
                (
                    "analysis",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("done", "Done"),
                            ("partial", "Partial"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("analysed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "previous",
                    models.ForeignKey(
                        blank=True,
                        help_text="Analysed before it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="pulls.revision",
                    ),
                ),
                ("since", models.CharField(blank=True, help_text="The head of `previous`.", max_length=64)),
                (
                    "renamed",
                    models.JSONField(blank=True, default=list, help_text="Since then: old and new names."),
                ),
                (
                    "standards_source",
                    models.TextField(blank=True, help_text="Where they came from, in words."),
                ),
                ("standards_fingerprint", models.CharField(blank=True, max_length=64)),
                ("description_fingerprint", models.CharField(blank=True, max_length=64)),
                (
                    "searches",
                    models.JSONField(
                        blank=True, default=dict, help_text="By rule, what it looked for and where."
                    ),
                ),
                ("rules_run", models.JSONField(blank=True, default=list)),
                ("rules_failed", models.JSONField(blank=True, default=list)),
                ("not_checked", models.JSONField(blank=True, default=list)),
                ("unread_paths", models.JSONField(blank=True, default=list)),
                ("left_out_paths", models.JSONField(blank=True, default=list)),
                ("open_questions", models.JSONField(blank=True, default=list)),
                ("commands", models.JSONField(blank=True, default=list)),
                ("error", models.TextField(blank=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("is_pruned", models.BooleanField(default=False, help_text="Its diff is no longer stored.")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pull", "head", "base_branch"), name="one_revision_per_head"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Snooze",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snoozes",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snoozes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("head", models.CharField(max_length=64)),
                ("at", models.DateTimeField()),
                ("until", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "person"), name="one_snooze_per_person")
                ],
            },
        ),
        migrations.CreateModel(
            name="Stay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.repository",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stays",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "side",
                    models.CharField(
                        choices=[
                            ("us", "Waiting on us"),
                            ("author", "Waiting on authors"),
                            ("neither", "Drafts and paused"),
                            ("unknown", "Unknown"),
                        ],
                        max_length=10,
                    ),
                ),
                ("since", models.DateField()),
                (
                    "until",
                    models.DateField(
                        blank=True, help_text="The day that it left. Empty while it lasts.", null=True
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["repository", "since", "side"], name="arrivals"),
                    models.Index(fields=["repository", "until", "side"], name="departures"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Stopwatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.repository",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stopwatches",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "goal",
                    models.CharField(
                        choices=[
                            ("response", "From being reviewable to the first response"),
                            ("merge", "From being ready for a committer to the merge"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "result",
                    models.CharField(
                        choices=[("reached", "Reached"), ("waiting", "Waiting"), ("dropped", "Closed first")],
                        max_length=10,
                    ),
                ),
                ("started_on", models.DateField()),
                ("stopped_on", models.DateField(blank=True, null=True)),
                (
                    "seconds",
                    models.PositiveBigIntegerField(help_text="Without the time that is running now."),
                ),
                ("running_since", models.DateTimeField(blank=True, null=True)),
                (
                    "rounds",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No further round"),
                            ("more", "A further round"),
                            ("unknown", "Cannot be told"),
                        ],
                        help_text="Empty unless merged.",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "stopwatches",
                "indexes": [
                    models.Index(
                        fields=["repository", "goal", "started_on", "result", "seconds", "running_since"],
                        name="starts",
                    ),
                    models.Index(fields=["repository", "goal", "stopped_on", "rounds"], name="stops"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "goal"), name="one_stopwatch_per_goal")
                ],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("suggested", "Suggested"),
                            ("reserve", "Reserve"),
                            ("fallback", "Fallback"),
                            ("off_roster", "Off Roster"),
                            ("passed_over", "Passed Over"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "fit",
                    models.FloatField(
                        default=0, help_text="From 0 to 1: the evidence alone, with no account of load."
                    ),
                ),
                ("reasons", models.JSONField(default=list)),
                ("obstacle", models.TextField(blank=True, help_text="Why they were passed over.")),
                (
                    "areas",
                    models.JSONField(
                        blank=True, default=list, help_text="Those of its areas that they cover, by id."
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "indexes": [
                    models.Index(fields=["person", "standing", "pull"], name="suggestions_by_person")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "person"), name="one_suggestion_per_person")
                ],
            },
        ),
        migrations.CreateModel(
            name="Upkeep",
            fields=[
                (
                    "pull",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="upkeep",
                        serialize=False,
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "label",
                    models.CharField(blank=True, help_text="The one that we put there.", max_length=50),
                ),
                (
                    "label_digest",
                    models.CharField(blank=True, help_text="Of what was last settled.", max_length=32),
                ),
                ("label_problem", models.TextField(blank=True)),
                (
                    "report_place",
                    models.CharField(blank=True, help_text="The comment, or a head's check.", max_length=80),
                ),
                ("report_id", models.BigIntegerField(blank=True, null=True)),
                (
                    "report_digest",
                    models.CharField(blank=True, help_text="Of what was last settled.", max_length=32),
                ),
                ("report_problem", models.TextField(blank=True)),
                (
                    "commenter_ids",
                    models.JSONField(blank=True, default=list, help_text="Our accounts, past and present."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ViewedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="viewed_files",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pull", "person", "fingerprint"), name="one_view_per_file"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="FindingOutcome",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.repository",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outcomes",
                        to="pulls.pullrequest",
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("rule", "rule"),
                            ("reviewer", "reviewer"),
                            ("tool", "tool"),
                            ("model", "model"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "source_name",
                    models.CharField(blank=True, help_text="Of the tool or the model.", max_length=200),
                ),
                ("rule", models.CharField(max_length=100)),
                (
                    "search",
                    models.CharField(
                        blank=True, help_text="What its rule looked for, and where.", max_length=64
                    ),
                ),
                ("title", models.TextField()),
                (
                    "fate",
                    models.CharField(
                        choices=[
                            ("open", "Still open"),
                            ("fixed", "Fixed"),
                            ("dismissed", "Dismissed"),
                            ("merged", "Merged unfixed"),
                            ("ended", "Closed, or merged at a head that was not analysed"),
                            ("dropped", "Gone, but not known to be fixed"),
                            ("hidden", "Its rule is switched off"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "dismissal",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="pulls.dismissal",
                    ),
                ),
                ("at", models.DateTimeField(help_text="When it met this fate.")),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["repository", "rule", "source", "fate", "at"], name="outcomes_by_rule"
                    ),
                    models.Index(fields=["repository", "fate", "at"], name="latest_outcomes"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "fingerprint"), name="one_outcome_per_finding")
                ],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "repository",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="pulls.repository",
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="pulls.issue",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("pushed", "pushed"),
                            ("retargeted", "changed the base branch to"),
                            ("retitled", "changed the title to"),
                            ("commented", "commented"),
                            ("reviewed", "reviewed"),
                            ("marked_ready", "marked it ready for a committer"),
                            ("sent_back", "sent it back to its reviewers"),
                            ("review_dismissed", "dismissed the review of"),
                            ("handed_over", "handed the turn to"),
                            ("assigned", "asked for a review from"),
                            ("unassigned", "withdrew the request to"),
                            ("assignee_added", "assigned it to"),
                            ("assignee_removed", "unassigned"),
                            ("labeled", "added the label"),
                            ("unlabeled", "removed the label"),
                            ("area_added", "put it in the area"),
                            ("area_removed", "took it out of the area"),
                            ("ci_requested", "asked for CI to run"),
                            ("expedited", "flagged it for expedited attention until"),
                            ("unexpedited", "removed the expedite flag"),
                            ("escalated", "escalated a design question to"),
                            ("escalation_answered", "answered the design question"),
                            ("escalation_withdrawn", "withdrew the design question"),
                            ("drafted", "made it a draft"),
                            ("undrafted", "marked it ready for review"),
                            ("closed", "closed it"),
                            ("closed_as_duplicate", "closed it as a duplicate of"),
                            ("told_apart", "said that it is no duplicate of"),
                            ("untold_apart", "took back that it is no duplicate of"),
                            ("merged", "merged it"),
                            ("reopened", "reopened it"),
                            ("finding_dismissed", "dismissed the finding"),
                            ("finding_restored", "restored the finding"),
                            ("finding_answered", "answered the finding"),
                            ("answer_accepted", "accepted the answer to"),
                            ("finding_reopened", "reopened the finding"),
                            ("finding_added", "added the finding"),
                            ("finding_edited", "edited the finding"),
                            ("finding_withdrawn", "withdrew the finding"),
                            ("finding_fixed", "marked as fixed the finding"),
                            ("finding_confirmed", "confirmed the model’s finding"),
                            ("finding_unconfirmed", "took back the confirmation of"),
                            ("model_asked", "asked for a review by the model"),
                            ("results_uploaded", "uploaded the results of"),
                            ("results_removed", "removed the results of"),
                            ("roadmap_corrected", "corrected the roadmap item"),
                            ("repository_added", "added the repository"),
                            ("roster_changed", "changed the roster"),
                            ("standards_chosen", "set the standards to"),
                            ("settings_changed", "changed the settings"),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("here", "ReviewHub"),
                            ("source", "GitHub or git"),
                            ("command", "The command line"),
                            ("automatic", "ReviewHub itself"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        help_text="Whom it was done to.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "subject",
                    models.TextField(
                        blank=True, help_text="The label, finding, path or branch that it is about."
                    ),
                ),
                ("text", models.TextField(blank=True, help_text="What the actor wrote.")),
                (
                    "head",
                    models.CharField(
                        blank=True, help_text="The revision that the actor saw or made.", max_length=64
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        blank=True,
                        help_text="Given or dismissed.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="pulls.review",
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("time_is_estimate", models.BooleanField(default=False)),
                ("github_id", models.CharField(blank=True, max_length=100)),
            ],
            options={
                "ordering": ["at", "pk"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("github_id", ""), _negated=True),
                        fields=("pull", "github_id"),
                        name="one_event_per_github_id",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="InlineComment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="inline_comments",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="inline_comments",
                        to="pulls.review",
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("severity", models.CharField(max_length=2)),
                ("title", models.TextField()),
                ("what", models.TextField()),
                ("why", models.TextField(blank=True)),
                ("how", models.TextField(blank=True)),
                ("source", models.CharField(max_length=10)),
                ("provenance", models.TextField(help_text="Its source, in words.")),
                ("path", models.TextField(blank=True, help_text="Empty if it is about the whole change.")),
                ("line", models.PositiveIntegerField(blank=True, null=True)),
                ("end_line", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "also",
                    models.JSONField(blank=True, default=list, help_text="Its other places, as path:line."),
                ),
                ("is_in_diff", models.BooleanField(help_text="If not, it goes in the review's body.")),
                (
                    "is_refused",
                    models.BooleanField(default=False, help_text="GitHub refused the review's positions."),
                ),
                (
                    "has_come_back",
                    models.BooleanField(default=False, help_text="GitHub's thread now stands for it."),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("review", "fingerprint"), name="one_comment_per_finding")
                ],
            },
        ),
        migrations.CreateModel(
            name="SpentApproval",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="pulls.review",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stances",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stances",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.review"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("final_approval", "Gave final approval"),
                            ("approval", "Approved"),
                            ("outdated", "Approved; outdated"),
                            ("objection", "Requested changes"),
                            ("overruled", "Requested changes; overruled"),
                            ("dismissed", "Review dismissed"),
                            ("community_approval", "Approved, as community feedback"),
                            ("community_objection", "Requested changes, as community feedback"),
                        ],
                        max_length=20,
                    ),
                ),
                ("flags", models.JSONField(blank=True, default=list, help_text="Cautions, in words.")),
            ],
            options={
                "ordering": ["pk"],
                "indexes": [models.Index(fields=["kind", "pull"], name="stances_by_kind")],
            },
        ),
        migrations.CreateModel(
            name="ChangedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                ("old_path", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("added", "added"),
                            ("modified", "modified"),
                            ("deleted", "deleted"),
                            ("renamed", "renamed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("added", models.PositiveIntegerField()),
                ("removed", models.PositiveIntegerField()),
                ("is_binary", models.BooleanField()),
                ("is_omitted", models.BooleanField(help_text="A limit kept its patch out.")),
                ("patch", models.TextField(blank=True)),
                ("patch_size", models.PositiveIntegerField(help_text="Lets a page choose what to load.")),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="pulls.revision"
                    ),
                ),
                ("fingerprint", models.CharField(help_text="Of its path and changed lines.", max_length=64)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparisons",
                        to="pulls.revision",
                    ),
                ),
                ("since_head", models.CharField(max_length=64)),
                ("added", models.PositiveIntegerField(default=0)),
                ("removed", models.PositiveIntegerField(default=0)),
                ("file_count", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(blank=True, help_text="Why the two could not be compared.")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "since_head"), name="one_comparison_per_pair")
                ],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "own_fingerprint",
                    models.CharField(blank=True, help_text="If it inherited the other.", max_length=64),
                ),
                ("rule", models.CharField(max_length=100)),
                (
                    "search",
                    models.CharField(
                        blank=True, help_text="What its rule looked for, and where.", max_length=64
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        choices=[("P0", "Critical"), ("P1", "High"), ("P2", "Medium"), ("P3", "Low")],
                        max_length=2,
                    ),
                ),
                ("title", models.TextField()),
                ("stored_places", models.JSONField(default=list)),
                ("what", models.TextField()),
                ("why", models.TextField()),
                ("how", models.TextField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("rule", "rule"),
                            ("reviewer", "reviewer"),
                            ("tool", "tool"),
                            ("model", "model"),
                        ],
                        default="rule",
                        max_length=10,
                    ),
                ),
                (
                    "source_name",
                    models.CharField(blank=True, help_text="Of the tool or the model.", max_length=200),
                ),
                (
                    "is_outdated",
                    models.BooleanField(default=False, help_text="Its lines have changed since it was made."),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="pulls.revision",
                    ),
                ),
                ("is_new", models.BooleanField(help_text="The revision before did not have it.")),
                (
                    "places_fixed",
                    models.PositiveIntegerField(default=0, help_text="Since the revision before."),
                ),
                (
                    "dismissal",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="findings",
                        to="pulls.dismissal",
                    ),
                ),
                (
                    "vouched_by",
                    models.ForeignKey(
                        blank=True,
                        help_text="Wrote or confirmed it.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "fixed_by",
                    models.ForeignKey(
                        blank=True,
                        help_text="Said that it is fixed.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["severity", "pk"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("revision", "fingerprint"), name="one_finding_per_fingerprint"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="FormerFinding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "own_fingerprint",
                    models.CharField(blank=True, help_text="If it inherited the other.", max_length=64),
                ),
                ("rule", models.CharField(max_length=100)),
                (
                    "search",
                    models.CharField(
                        blank=True, help_text="What its rule looked for, and where.", max_length=64
                    ),
                ),
                (
                    "severity",
                    models.CharField(
                        choices=[("P0", "Critical"), ("P1", "High"), ("P2", "Medium"), ("P3", "Low")],
                        max_length=2,
                    ),
                ),
                ("title", models.TextField()),
                ("stored_places", models.JSONField(default=list)),
                ("what", models.TextField()),
                ("why", models.TextField()),
                ("how", models.TextField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("rule", "rule"),
                            ("reviewer", "reviewer"),
                            ("tool", "tool"),
                            ("model", "model"),
                        ],
                        default="rule",
                        max_length=10,
                    ),
                ),
                (
                    "source_name",
                    models.CharField(blank=True, help_text="Of the tool or the model.", max_length=200),
                ),
                (
                    "is_outdated",
                    models.BooleanField(default=False, help_text="Its lines have changed since it was made."),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_findings",
                        to="pulls.revision",
                    ),
                ),
                ("is_resolved", models.BooleanField(help_text="If not, it was not looked for again.")),
            ],
            options={
                "ordering": ["severity", "pk"],
            },
        ),
        migrations.CreateModel(
            name="ModelReview",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="model_review",
                        serialize=False,
                        to="pulls.revision",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("done", "Done"), ("cut_short", "Cut Short")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("tokens", models.PositiveBigIntegerField(default=0, help_text="Of all its runs.")),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                (
                    "retry_at",
                    models.DateTimeField(
                        blank=True, help_text="In a chosen stage. Empty for never.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutsideRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outside_runs",
                        to="pulls.revision",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("rule", "rule"),
                            ("reviewer", "reviewer"),
                            ("tool", "tool"),
                            ("model", "model"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(help_text="The `source_name` of its findings.", max_length=200)),
                ("note", models.TextField(help_text="For the validation notes.")),
                (
                    "is_complete",
                    models.BooleanField(help_text="If not, its silence about a finding means nothing."),
                ),
                ("at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "source", "name"), name="one_run_per_source")
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredFootprint",
            fields=[
                (
                    "pull",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="footprint",
                        serialize=False,
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        help_text="That it was made of.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.revision",
                    ),
                ),
                (
                    "tip",
                    models.CharField(
                        help_text="The base branch's moves are followed up to here.", max_length=64
                    ),
                ),
                (
                    "awaited_commits",
                    models.JSONField(
                        blank=True,
                        help_text="It breaks with these, whose pull requests are not known yet.",
                        null=True,
                    ),
                ),
                ("content", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredLikeness",
            fields=[
                (
                    "pull",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="likeness",
                        serialize=False,
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        help_text="That it was made of.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.revision",
                    ),
                ),
                ("content", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredOutline",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="outline",
                        serialize=False,
                        to="pulls.revision",
                    ),
                ),
                ("content", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="AreaCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="area_corrections",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="reviewers.area",
                    ),
                ),
                ("applies", models.BooleanField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.event"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "area"), name="one_correction_per_area")
                ],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="pulls.issue"
                    ),
                ),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="delivery", to="pulls.event"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("sending", "Sending to GitHub"),
                            ("sent", "Sent to GitHub"),
                            ("refused", "Refused"),
                            ("kept", "Recorded here only"),
                        ],
                        default="sending",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it is not sent.")),
                ("sent_at", models.DateTimeField(blank=True, help_text="By GitHub's clock.", null=True)),
                ("is_plain", models.BooleanField(default=False, help_text="GitHub refused its usual form.")),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "ordering": ["pk"],
                "default_related_name": "deliveries",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("pull", None), ("issue", None), _connector="XOR"),
                        name="one_topic_per_delivery",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Distinction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.pullrequest"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.pullrequest"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        help_text="Who said so, and why.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second"), name="one_distinction_per_pair")
                ],
            },
        ),
        migrations.CreateModel(
            name="Escalation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="pulls.issue"
                    ),
                ),
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.event"
                    ),
                ),
                (
                    "committer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sig",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="reviewers.sig",
                    ),
                ),
                (
                    "outcome",
                    models.OneToOneField(
                        blank=True,
                        help_text="Its answer or withdrawal.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_related_name": "escalations",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("pull", None), ("issue", None), _connector="XOR"),
                        name="one_topic_per_escalation",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("committer", None), ("sig", None), _connector="OR"),
                        name="one_addressee_at_most",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Expedite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="expedite",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "event",
                    models.OneToOneField(
                        help_text="Who asked, and why.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="FindingAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="finding_answers",
                        to="pulls.pullrequest",
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for a reviewer"),
                            ("accepted", "Accepted"),
                            ("reopened", "Reopened"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.event"
                    ),
                ),
                (
                    "ruling",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pull", "fingerprint"), name="one_answer_per_finding")
                ],
            },
        ),
        migrations.CreateModel(
            name="IssueDistinction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="distinctions",
                        to="pulls.issue",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="pulls.issue"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        help_text="Who said so, and why.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("issue", "original"), name="one_distinction_per_original")
                ],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("text", models.TextField()),
                (
                    "evidence",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="RoadmapCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="roadmap_corrections",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "issue_number",
                    models.PositiveIntegerField(
                        help_text="Not its row, which goes if GitHub hides it a while."
                    ),
                ),
                ("item_key", models.CharField(max_length=64)),
                (
                    "progress",
                    models.CharField(
                        choices=[
                            ("done", "Done"),
                            ("addressed", "Addressed here"),
                            ("partly", "Partly done"),
                            ("open", "Open"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        help_text="Has the person and the note.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pull", "issue_number", "item_key"), name="one_correction_per_item"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pool",
                    models.CharField(
                        blank=True,
                        choices=[("reviewers", "Reviewers"), ("committers", "Committers")],
                        max_length=10,
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("review", "Review it"),
                            ("review_again", "Review it again"),
                            ("confirm", "Confirm your approval"),
                            ("final_look", "Give it the final look"),
                            ("review_as_owner", "Review it as a code owner"),
                            ("decide", "Answer a design question"),
                            ("respond", "Respond to the hand-over"),
                            ("adopt", "Adopt it or close it"),
                            ("lift_hold", "Lift the hold"),
                            ("merge", "Merge it"),
                            ("unblock", "See what holds it up"),
                            ("start_ci", "Start CI"),
                            ("finish", "Finish the draft"),
                            ("write_rfc", "Write an RFC"),
                            ("answer", "Answer the review"),
                            ("fix_ci", "Fix CI"),
                            ("rebase", "Rebase it"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "evidence",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
                ("since", models.DateTimeField()),
                ("is_estimate", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["pk"],
                "indexes": [
                    models.Index(fields=["person", "pull", "task", "since"], name="turns_by_person"),
                    models.Index(fields=["pool", "pull"], name="turns_by_pool"),
                    models.Index(fields=["task", "pool", "pull"], name="turns_by_task"),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("person__isnull", True), ("pool", ""), _connector="XOR"),
                        name="turn_of_a_person_or_a_pool",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ComparedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                ("old_path", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("added", "added"),
                            ("modified", "modified"),
                            ("deleted", "deleted"),
                            ("renamed", "renamed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("added", models.PositiveIntegerField()),
                ("removed", models.PositiveIntegerField()),
                ("is_binary", models.BooleanField()),
                ("is_omitted", models.BooleanField(help_text="A limit kept its patch out.")),
                ("patch", models.TextField(blank=True)),
                ("patch_size", models.PositiveIntegerField(help_text="Lets a page choose what to load.")),
                (
                    "comparison",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="pulls.comparison",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Write",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pull",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="pulls.pullrequest",
                    ),
                ),
                (
                    "issue",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="pulls.issue"
                    ),
                ),
                (
                    "delivery",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty for upkeep.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="writes",
                        to="pulls.delivery",
                    ),
                ),
                ("step", models.CharField(max_length=50)),
                ("is_last", models.BooleanField(default=False, help_text="It completes its delivery.")),
                (
                    "is_made",
                    models.BooleanField(
                        default=False, help_text="Until then, it may or may not have arrived."
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("tried_at", models.DateTimeField()),
                (
                    "baseline",
                    models.BigIntegerField(default=0, help_text="A count that it raises, if it has no echo."),
                ),
                ("account_id", models.BigIntegerField(blank=True, null=True)),
                ("echo_key", models.CharField(blank=True, help_text="Empty if it will not.", max_length=32)),
                ("echo_after", models.DateTimeField()),
                ("echo_before", models.DateTimeField()),
                ("echo_id", models.CharField(blank=True, max_length=100)),
            ],
            options={
                "ordering": ["pk"],
                "default_related_name": "writes",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("pull", None), ("issue", None), _connector="XOR"),
                        name="one_topic_per_write",
                    ),
                    models.UniqueConstraint(fields=("delivery", "step"), name="one_write_per_step"),
                ],
            },
        ),
        migrations.CreateModel(
            name="SlackMessage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="pulls.slackchannel",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("digest", "Daily digest"),
                            ("ready", "Ready for a committer"),
                            ("expedited", "Expedited"),
                            ("question", "Design question"),
                            ("nominated", "Nomination made"),
                            ("seconded", "Nomination complete"),
                            ("confirmed", "Nomination confirmed"),
                            ("test", "Test"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.event",
                    ),
                ),
                (
                    "escalation",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="pulls.escalation",
                    ),
                ),
                (
                    "nomination",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="reviewers.nomination",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("unsure", "May have arrived"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="What there is to say of its state.")),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
                "indexes": [
                    models.Index(
                        condition=models.Q(("state", "waiting")), fields=["channel"], name="waiting_for_slack"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="pullrequest",
            name="revision",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="pulls.revision",
            ),
        ),
    ]
    operations = [CreateAllModels(steps)]

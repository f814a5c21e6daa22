"""Migrations name these, so they are kept for good too."""

from collections.abc import Sequence

from django.db.backends.base.schema import BaseDatabaseSchemaEditor as Editor
from django.db.migrations.operations.base import Operation, OperationCategory
from django.db.migrations.state import ProjectState


class CreateAllModels(Operation):
    """After each single step, Django builds every related model anew: half of the first start's time.

    It makes every table of the app, so it can only be the app's first operation.
    """

    category = OperationCategory.ADDITION

    def __init__(self, steps: Sequence[Operation]) -> None:
        self.steps = steps

    def describe(self) -> str:
        return "Create all models"

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        vars(state).pop("apps", None)  # They are built again when next asked for.
        for step in self.steps:
            step.state_forwards(app_label, state)

    def database_forwards(
        self, app_label: str, schema_editor: Editor, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        for model in to_state.apps.get_app_config(app_label).get_models():
            schema_editor.create_model(model)

    def database_backwards(
        self, app_label: str, schema_editor: Editor, from_state: ProjectState, to_state: ProjectState
    ) -> None:
        for model in from_state.apps.get_app_config(app_label).get_models():
            schema_editor.delete_model(model)

from reviewhub.pulls import work
from reviewhub.workflow.actions import uploads


@work.PLACE_UPLOADS.handles
def place_uploads(pull_id: int) -> None:
    uploads.place_waiting(pull_id)

from reviewhub.pulls import work


@work.PLACE_UPLOADS.handles
def place_uploads(pull_id: int) -> None:
    pass

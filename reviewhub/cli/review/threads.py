from reviewhub import environment
from reviewhub.analysis.secrets import Masker
from reviewhub.cli.review.subject import Subject
from reviewhub.cli.streams import tell
from reviewhub.clients.github.errors import GitHubError
from reviewhub.clients.github.graphql import GraphQLReader
from reviewhub.clients.github.transport import Transport
from reviewhub.reports.threads import Thread, between_people


def threads_of(subject: Subject) -> list[Thread] | None:
    """None where they cannot be read. Only GraphQL says what is resolved, and it needs a token."""
    pull, token = subject.pull, environment.secret("GITHUB_TOKEN")
    if pull is None or not token:
        return None
    try:
        reader = GraphQLReader(Transport(pull.site, token), pull.repository_id, pull.full_name)
        remote = reader.pull(pull.number)
    except GitHubError as error:
        tell(f"The review threads could not be read. {error}")
        return None
    if remote.discussion is None:
        return None
    said = [comment.body for thread in remote.discussion.threads for comment in thread.comments]
    mask = Masker([*said, remote.body, *subject.texts])
    machines = {handle.lower() for handle in environment.words("REVIEWHUB_MACHINE_USERS")}
    threads = (between_people(each, remote.author, machines, mask) for each in remote.discussion.threads)
    return [thread for thread in threads if thread]

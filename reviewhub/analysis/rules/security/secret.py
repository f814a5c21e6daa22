from collections import defaultdict
from collections.abc import Iterator

from reviewhub.analysis import paths, secrets
from reviewhub.analysis.fingerprints import digest
from reviewhub.analysis.hits import Hit, Side, introduced
from reviewhub.analysis.report import Severity
from reviewhub.analysis.rule import Problem, rule
from reviewhub.analysis.scope import Scope
from reviewhub.analysis.wording import in_words

_WHY = "Anybody who can read this can use it, and deleting it later leaves it in the history."


@rule("security/secret", Severity.P0)
def secret(scope: Scope) -> Iterator[Problem]:
    """A credential was committed, or pasted into the description.

    Generated and vendored files count too. The value is masked wherever ReviewHub shows or sends it.

    **Why it matters:** anybody who can read the change can use it, even after a later commit removes it.

    **How to fix it:** revoke it first. Then read the new one from the environment or a secret store.

    **Stays quiet on:** dummies and placeholders; environment look-ups; passwords and private keys made
    for tests; credentials that were already there.
    """
    hits = introduced(scope, _detect, generated=True, by_subject=True)
    kinds = defaultdict(list)
    for hit in hits:
        kinds[hit.path].append(hit.detail)
    in_file = {path: in_words(list(dict.fromkeys(found))) for path, found in kinds.items()}
    for hit in hits:
        yield hit.problem(
            title="A credential was committed",
            what=f"{hit.place} holds what looks like {in_file[hit.path]}.",
            why=_WHY,
            how=(
                "Revoke each one now. Then remove it from the commits, and read "
                "a new one from the environment."
            ),
        )
    if description := scope.change.description:
        visible = secrets.find(f"{description.title}\n{description.body}")
        for kind in (*description.masked, *(found.kind for found in visible)):
            yield Problem(
                identity=("description",),
                title="The description holds a credential",
                what=f"The title or description holds what looks like {kind}.",
                why=_WHY,
                how="Revoke it now. Then edit it out, and delete the earlier version from the edit history.",
            )


def _detect(side: Side) -> Iterator[Hit]:
    path = side.source.path
    made_up = {secrets.PASSWORD, secrets.PRIVATE_KEY} if paths.is_test(path) else set()
    if not paths.is_product(path) or paths.is_public_doc(path):
        made_up.add(secrets.TYPED_PASSWORD)
    for first_line, text in side.passages():
        for found in secrets.find(text):
            side.scope.seconds_left()
            if found.kind not in made_up:
                yield side.hit(first_line + text.count("\n", 0, found.start), digest(found.value), found.kind)

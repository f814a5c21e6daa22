from dataclasses import dataclass


@dataclass(eq=False)
class Account:
    id: int
    login: str  # Assign to it to rename the account.
    kind: str = "User"
    is_deleted: bool = False

    def delete(self):
        self.is_deleted = True

    @property
    def full_login(self):
        """REST and git give a bot a suffix. GraphQL does not."""
        return f"{self.login}[bot]" if self.kind == "Bot" else self.login

    @property
    def signature(self):
        return f"{self.login} <{self.id}+{self.full_login}@users.noreply.github.com>"

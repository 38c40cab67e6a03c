"""Who is who."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Protocol

from storage.submissions import Submission
from storage.votes import Role


@dataclass(frozen=True)
class Roles:
    readers: frozenset[str]
    in_terminal: bool = False
    """Whoever can run a command on the store ranks as a reader."""

    def is_reader(self, user: str) -> bool:
        return user in self.readers

    def teaches(self, user: str) -> bool:
        return not self.readers or user in self.readers

    def role_of(self, user: str, submission: Submission | None) -> Role:
        if self.in_terminal or self.is_reader(user):
            return Role.READER
        return Role.WRITER if submission and submission.writer == user else Role.MEMBER


class Directory(Protocol):
    """What only the workspace knows of a person. Asking may be slow, and may raise `Later`."""

    def is_member(self, user: str) -> bool: ...

    def name_of(self, user: str) -> str: ...

    def timezone(self, user: str) -> tzinfo: ...


class TerminalDirectory:
    """Whoever can run a command on the store is trusted."""

    def is_member(self, user: str) -> bool:
        return True

    def name_of(self, user: str) -> str:
        return user

    def timezone(self, user: str) -> tzinfo:
        return UTC

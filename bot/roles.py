"""Who is who."""

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Protocol


@dataclass(frozen=True)
class Roles:
    readers: frozenset[str]

    def is_reader(self, user: str) -> bool:
        return user in self.readers

    def teaches(self, user: str) -> bool:
        return not self.readers or user in self.readers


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

"""What happened to a resource, and why."""

from collections.abc import Mapping
from enum import StrEnum
from urllib.parse import quote, unquote

from pydantic import Field

from konverge.model.data import Json
from konverge.model.manifest import Model

# Follows a commit's id when the manifests had uncommitted changes.
EDITED = "+edited"
# S3 allows 2 KB of metadata in all, and an escaped character takes up to 12 bytes.
_MAX_ORIGIN_TEXT = 72


class Action(StrEnum):
    CREATED = "Created"
    ADOPTED = "Adopted"
    UPDATED = "Updated"
    REPAIRED = "Repaired"
    REPLACED = "Replaced"
    MOVED = "Moved"
    DELETED = "Deleted"
    ABANDONED = "Abandoned"
    DRIFTED = "Drifted"
    """Drift that is only reported."""
    PAUSED = "Paused"
    RESUMED = "Resumed"
    HELD = "Held"
    """It waits for approval."""
    FAILED = "Failed"


class Trigger(StrEnum):
    SOURCE = "source"
    DRIFT = "drift"
    DEPENDENCY = "dependency"
    SECRET = "secret"
    SETTINGS = "settings"
    """Such as default tags, or a provider."""
    REQUEST = "request"


class Origin(Model):
    """The commit that a version of a source came from. It is the uploader's word, and proves nothing."""

    commit: str | None = None
    author: str | None = None

    def to_metadata(self) -> dict[str, str]:
        """S3's metadata travels in headers, which hold only ASCII."""
        values = {name: value[:_MAX_ORIGIN_TEXT].strip() for name, value in self if value}
        return {f"konverge-{name}": quote(text, " +@", errors="replace") for name, text in values.items()}

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str]) -> "Origin | None":
        values = {
            name: "".join(filter(str.isprintable, unquote(value)))[:_MAX_ORIGIN_TEXT]
            for name in cls.model_fields
            if (value := metadata.get(f"konverge-{name}"))
        }
        return cls(**values) if values else None

    def __str__(self) -> str:
        commit, edited, _ = (self.commit or "").partition(EDITED)
        words = (commit and f"commit {commit[:12]}{edited}", self.author and f"by {self.author}")
        return " ".join(filter(None, words))


class Cause(Model):
    trigger: Trigger
    name: str | None = None
    """The source, the dependencies, or whoever made the outside change."""
    version: str | None = None
    """The source's."""
    commit: str | None = None
    author: str | None = None

    def __str__(self) -> str:
        words = (self.trigger, "by" if self.name and self.trigger is Trigger.DRIFT else None, self.name)
        text = " ".join(filter(None, words)) + (f" at version {self.version[:12]}" if self.version else "")
        return ", ".join(filter(None, (text, str(Origin(commit=self.commit, author=self.author)))))


class Difference(Model):
    """Values are JSON text, cut short where they are long. Both are None for a secret."""

    path: str
    old: str | None = None
    new: str | None = None
    unchanged: bool | None = None
    """The write carried it only because AWS needs it. It has no values."""


class Entry(Model):
    at: float
    action: Action
    generation: int
    cause: Cause
    message: str = ""
    diff: list[Difference] = Field(default_factory=list)
    id: str | None = None
    """Its place in the resource's history. A pass that is repeated after a crash gives the same one."""


class Walk(Model):
    """How far the sweep has got with scrubbing the entries of format 1."""

    cursor: Json | None = None
    is_done: bool = False

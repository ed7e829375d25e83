"""Keeping apart two repositories whose checkouts have the same name, and so the same default project."""

from collections.abc import Iterable
from itertools import compress

from konverge.client.errors import Error
from konverge.client.files.declarations import Declarations
from konverge.client.files.placement import Placement
from konverge.client.remote import in_parallel
from konverge.model.layout import REPOSITORY

# S3 allows 2 KB of metadata in all.
_MAX_DIGESTS = 8


class Repositories:
    def __init__(self, placement: Placement, now: Declarations) -> None:
        self._placement, self._now = placement, now

    def metadata_for(self, source: str) -> dict[str, str]:
        """A write that comes from no known repository, such as a rollback, keeps the object's digests."""
        digests = self._stored(source)
        if own := self._placement.repository_for(source):
            digests = digests or self._inherited()
            digests = digests if own in digests else [*digests[: _MAX_DIGESTS - 1], own]
        return {REPOSITORY: ",".join(digests)} if digests else {}

    def joins(self, source: str) -> bool:
        """Whether --project adds this repository to those of an object."""
        return bool(
            self._placement.project and self._placement.repository_for(source) and self._is_foreign(source)
        )

    def off_limits(self, sources: Iterable[str]) -> list[str]:
        """Whoever names the project has chosen it, so only a default is checked."""
        checked = [] if self._placement.project else list(sources)
        return list(compress(checked, in_parallel(self._is_foreign, checked)))

    def check(self, sources: Iterable[str]) -> None:
        if not (refused := self.off_limits(sources)):
            return
        project = refused[0].removeprefix(self._placement.prefix).partition("/")[0]
        if self._placement.repository_for(refused[0]):
            why = "another git repository uploaded these from a folder of the same name"
            advice = (
                "Give each repository its own --project. If this is that repository after a rename, "
                f"a transfer or a fork, apply once with --project {project}."
            )
        else:
            why = "konverge cannot tell which git repository this is, and these may be another's"
            advice = (
                "Check that git is installed and that the checkout has a remote named origin. "
                f"Or pass --project {project}, if they are this repository's."
            )
        raise Error(f"{why}, so nothing was changed", advice, refused)

    def _is_foreign(self, source: str) -> bool:
        own = self._placement.repository_for(source)
        return own is not None and bool(stored := self._stored(source)) and own not in stored

    def _inherited(self) -> list[str]:
        """Those of a named project's first object, so that a new file does not lock the others out."""
        if not (project := self._placement.project):
            return []
        top = f"{self._placement.prefix}{project}/"
        return self._stored(min((name for name in self._now.versions if name.startswith(top)), default=""))

    def _stored(self, source: str) -> list[str]:
        stored = self._now.metadata(source).get(REPOSITORY) if source in self._now.versions else None
        return stored.split(",") if stored else []

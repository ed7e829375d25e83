"""Keeping apart two repositories whose checkouts have the same name, and so the same default project."""

from collections.abc import Iterable

from konverge.client.errors import Error
from konverge.client.files.declarations import Declarations
from konverge.client.files.placement import Placement
from konverge.client.remote import in_parallel
from konverge.model.layout import REPOSITORY


class Repositories:
    def __init__(self, placement: Placement, now: Declarations) -> None:
        self._placement, self._now = placement, now

    def metadata_for(self, source: str) -> dict[str, str]:
        """A write that comes from no repository, such as a rollback, leaves the object with its owner."""
        repository = self._placement.repository_for(source) or self._stored(source)
        return {REPOSITORY: repository} if repository else {}

    def foreign(self, sources: Iterable[str]) -> list[str]:
        """Those that another repository uploaded."""
        own = {source: it for source in sources if (it := self._placement.repository_for(source))}
        stored = zip(own, in_parallel(self._stored, own), strict=True)
        return [source for source, theirs in stored if theirs not in (None, own[source])]

    def off_limits(self, sources: Iterable[str]) -> list[str]:
        """Whoever names the project has chosen it, so only a default is doubted."""
        return [] if self._placement.project else self.foreign(sources)

    def to_take_over(self, sources: Iterable[str]) -> list[str]:
        return self.foreign(sources) if self._placement.project else []

    def check(self, sources: Iterable[str]) -> None:
        if refused := self.off_limits(sources):
            project = refused[0].removeprefix(self._placement.prefix).partition("/")[0]
            raise Error(
                "another git repository uploaded these from a folder of the same name, "
                "so nothing was changed",
                "Give each repository its own --project. If this is that repository after a rename, "
                f"a transfer or a fork, apply once with --project {project}.",
                refused,
            )

    def _stored(self, source: str) -> str | None:
        return self._now.metadata(source).get(REPOSITORY) if source in self._now.versions else None

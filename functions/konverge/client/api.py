"""`konverge.Client`. To add a method, write it in `operations/` and name it here."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from konverge.client.errors import Error
from konverge.client.files.inputs import render, validate
from konverge.client.operations import apply, approve, delete, move, pause, plan, read, retry, rollback, sync
from konverge.client.progress import Listener
from konverge.client.pull.operation import pull
from konverge.client.query import Query
from konverge.client.remote import Connection

if TYPE_CHECKING:
    from konverge.client.export.manifests import Export
    from konverge.client.operations.leftovers import Leftovers

__all__ = ["Client", "Error", "Listener", "Query"]


class Client(Connection):
    """Does what the commands of the same names do, and returns data. Failures raise `Error`."""

    validate = staticmethod(validate)
    render = staticmethod(render)
    plan = plan.plan
    apply = apply.apply
    pull = pull
    delete = delete.delete
    get = read.get
    history = read.history
    approve = approve.approve
    retry = retry.retry
    sync = sync.sync
    move = move.move
    resume = pause.resume
    resume_deployment = pause.resume_deployment
    pause_deployment = pause.pause_deployment
    pause = pause.pause
    versions = rollback.versions
    plan_rollback = rollback.plan_rollback
    rollback = rollback.rollback

    def export(
        self,
        kinds: str | None = None,
        *,
        namespace: str | None = None,
        file: str | Path | None = None,
        stack: str | None = None,
        tags: Sequence[str] = (),
        vpc: str | None = None,
    ) -> "Export":
        """Manifests that adopt what the account and region hold. It needs no deployment."""
        # Imported here because it loads every kind.
        from konverge.client.export.manifests import Selection, export

        return export(self, Selection(kinds, file, stack, tags, vpc), namespace)

    def leftovers(self, kinds: str | None = None, *, provider: str | None = None) -> "Leftovers":
        """What has the deployment's tags and no manifest, in its own account and region or a provider's."""
        # Imported here because it loads every kind.
        from konverge.client.operations.leftovers import leftovers

        return leftovers(self, kinds, provider)

"""Reading within the caller's IAM grant, whose limits are learnt from AWS's denials."""

import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from konverge.aws.errors import ignoring
from konverge.model.layout import PAUSE
from konverge.model.manifest import Key
from konverge.model.record import Pause, Record
from konverge.model.source import DriftChecks, Ledger, Source
from konverge.store.bucket import Bucket
from konverge.store.state import Store

T = TypeVar("T")

# S3's, DynamoDB's and SSM's, and that of a HEAD, which has no body.
DENIED = ("AccessDenied", "AccessDeniedException", "403")
WRITES = ("PutObject", "DeleteObject")


class GrantedStore(Store):
    """Adds optional reads, which give an empty answer when denied. A denied read is not repeated."""

    def __init__(self, client: Any, table_name: str, bucket: Callable[[], Bucket]) -> None:
        super().__init__(client, table_name)
        self._bucket = bucket
        self._hidden_namespaces: set[str] = set()
        self._denied_reads: set[object] = set()

    def visible(self, keys: Iterable[Key]) -> dict[Key, Record]:
        """A key that is missing from the answer is absent only if it is not hidden."""
        wanted = [key for key in keys if not self.hides(key)]
        with ignoring(*DENIED):
            return self.records(wanted)
        namespaces = {key.namespace for key in wanted}
        if len(namespaces) == 1:
            self._hidden_namespaces |= namespaces
            return {}
        # One key that is denied fails its whole batch.
        batches = ([key for key in wanted if key.namespace == name] for name in namespaces)
        return {key: record for batch in batches for key, record in self.visible(batch).items()}

    def following(
        self, found: dict[Key, Record], edges: Callable[[Record], Iterable[Key]]
    ) -> dict[Key, Record]:
        """These records, and every visible one that `edges` leads to, in one batch for each level."""
        records, asked = dict(found), set(found)
        while wanted := {key for record in found.values() for key in edges(record)} - asked:
            asked |= wanted
            records |= (found := self.visible(wanted))
        return records

    def hides(self, key: Key) -> bool:
        """Whether `visible` was denied this key's namespace."""
        return key.namespace in self._hidden_namespaces

    def visible_checks(self) -> DriftChecks:
        return DriftChecks(self._first_allowed(self.sweeps) or {}, paused=bool(self.visible_pause()))

    def visible_ledger(self) -> Ledger:
        with ignoring(*DENIED):
            return self.ledger()
        return Ledger()

    def claimant(self, claim: str) -> Key | None:
        """Claims name every namespace's resources, so a tenant may not read them."""
        with ignoring(*DENIED):
            return super().claimant(claim)
        return None

    def visible_pause(self) -> Pause | None:
        """The whole deployment's pause, if there is one. A tenant may read only its copy in the bucket."""
        pause = self._first_allowed(self._stored_pause, self._copied_pause)
        return pause if pause and pause.holds(time.time()) else None

    def visible_sources(self, namespace: str) -> dict[str, Source]:
        """The sources that may declare something in this namespace."""
        sources = self.sources_of(namespace)
        with ignoring(*DENIED):
            sources |= self.sources_of(None)
        return sources

    def _first_allowed(self, *reads: Callable[[], T]) -> T | None:
        for read in (each for each in reads if each not in self._denied_reads):
            with ignoring(*DENIED):
                return read()
            self._denied_reads.add(read)
        return None

    def _stored_pause(self) -> Pause | None:
        return self.cluster().controls.pause_at(time.time())

    def _copied_pause(self) -> Pause | None:
        # Listed first: S3 denies the read of a missing key to those who may list only some prefixes.
        copy = self._bucket().read(PAUSE) if self._bucket().versions(PAUSE) else None
        return Pause.model_validate_json(copy.data) if copy else None


def advice_on_denial(operation: str) -> str:
    if operation == "GetParameter":
        return "Check the profile and --deployment, or ask for one of the grants in docs/security.md."
    if operation in WRITES:
        return "A reader's grant writes nothing, and another may leave out approvals. See docs/security.md."
    return (
        "With a tenant's grant, pass -n and your own namespace. "
        "Other namespaces, -A and cluster-scoped kinds are beyond it. See docs/security.md."
    )

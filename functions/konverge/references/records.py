"""The records that a decision may look at."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from konverge.model.control import Controls
from konverge.model.data import grouped
from konverge.model.manifest import ANY, CLUSTER, Key
from konverge.model.record import Record

# Every kind, in any dialect, that can have an `Edge.ATTACHES`. A key shows its kind, so the other users
# of a role, a queue or a topic need not be read to find its attachments.
ATTACHING_KINDS = frozenset(
    {"IAMPolicyAttachment", "IAMRolePolicy", "RolePolicyAttachment"}
    | {"SNSTopicInlinePolicy", "SQSQueueInlinePolicy"}
)


def may_attach(keys: Iterable[Key]) -> list[Key]:
    return [key for key in keys if key.kind in ATTACHING_KINDS]


class Records:
    """Those that it is given. A subclass fetches them as they are needed."""

    may_be_arriving = False
    """Ingest may be about to add more."""
    fetches = False
    """A look-up may cost a call."""
    may_lag = False
    """They are a scheduled sweep's. It only wakes what differs, so it can use cheaper reads that lag."""
    is_planned = False
    """They are a plan's, in which each write is taken to succeed, and nothing waits only for its turn."""

    def __init__(self, known: Mapping[Key, Record] | None = None, controls: Controls | None = None) -> None:
        self.known, self.controls = copy(known or {}), controls or Controls()
        self.aws_of: Callable[[Record], Mapping[str, str] | None] = lambda _: None
        """The account, region and partition that a record goes to. `Graph` sets it."""
        self._by_label: dict[Key, Mapping[tuple[str, str], set[Key]]] = {}
        self._attachable: dict[Key, list[Key]] = {}
        self._by_parent: Mapping[Key, list[Key]] | None = None

    def load(self, keys: Iterable[Key]) -> None:
        """A hint that these will be asked for."""

    def load_users(self, keys: Iterable[Key]) -> None:
        """A hint that `with_edge_to` will be asked about each of these, once."""

    def get(self, key: Key) -> Record | None:
        return self.known.get(key)

    def hides(self, user: Record, key: Key) -> bool:
        """Whether `key` may have a record that cannot be read on behalf of `user`."""
        return False

    def assume_shared(self, user: Record, what: str) -> None:
        """Notes that `user` was judged as if something hidden were shared with it."""

    def of_kind(self, pattern: Key) -> Sequence[Record]:
        """For a key whose name is `ANY`."""
        return [self.known[key] for key in self._by_kind.get(pattern, ())]

    def labelled(self, pattern: Key, labels: Mapping[str, str]) -> list[Record]:
        """Those of the kind that have all these labels, of which there is at least one."""
        if pattern not in self._by_label:
            index = defaultdict(set)
            for record in self.of_kind(pattern):
                for label in record.manifest.metadata.labels.items():
                    index[label].add(record.key)
            self._by_label[pattern] = index
        having = sorted((self._by_label[pattern].get(label, set()) for label in labels.items()), key=len)
        return [self.known[key] for key in set.intersection(*having)]

    def user_keys(self, key: Key) -> Sequence[Key]:
        """Those with an edge to it, without reading their records."""
        return self._by_target.get(key, ())

    def with_edge_to(self, key: Key) -> Iterator[Record]:
        """In the order of their keys. A caller that stops early spares the rest from being read."""
        return (self.known[user] for user in sorted(self._by_target.get(key, ())))

    def attachable_to(self, key: Key) -> Sequence[Record]:
        """Those with an edge to it whose kind can be an attachment."""
        if key not in self._attachable:
            self._attachable[key] = sorted(may_attach(self._by_target.get(key, ())))
        return [self.known[user] for user in self._attachable[key]]

    def with_parent(self, keys: Iterable[Key], parents_of: "ParentsOf") -> Sequence[Record]:
        """Those for which `parents_of` gives one of these keys, and perhaps others that refer to one."""
        if self._by_parent is None:
            self._by_parent = grouped(
                (key, r.key) for r in self.known.values() for key in parents_of(r, self)
            )
        children = {child for key in keys for child in self._by_parent.get(key, ())}
        return [self.known[child] for child in sorted(children)]

    @cached_property
    def _by_kind(self) -> Mapping[Key, list[Key]]:
        return grouped((key.named(ANY), key) for key in self.known)

    @cached_property
    def _by_target(self) -> Mapping[Key, list[Key]]:
        return grouped((key, record.key) for record in self.known.values() for key in record.state.uses)


class PlannedRecords(Records):
    """A plan's. A tenant's plan has its own namespace only, and so cannot tell what is shared with it."""

    is_planned = True

    def __init__(self, known: Mapping[Key, Record], controls: Controls) -> None:
        super().__init__(known, controls)
        self._namespaces = {key.namespace for key in known} - {CLUSTER}
        self._assumed: dict[Key, set[str]] = defaultdict(set)

    def hides(self, user: Record, key: Key) -> bool:
        return user.is_tenant and len(self._namespaces) == 1 and key.namespace not in self._namespaces

    def assume_shared(self, user: Record, what: str) -> None:
        self._assumed[user.key].add(what)

    def notes_on(self, key: Key) -> list[str]:
        return [
            f"It waits unless {what} is shared with {key.namespace}, which a tenant's plan cannot see"
            for what in sorted(self._assumed.get(key, ()))
        ]


ParentsOf = Callable[[Record, Records], Iterable[Key]]

"""The graph around a batch, read from the state table as it is needed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from konverge.kinds.registry import kind_of
from konverge.lifecycle.derived import parts_to_read
from konverge.model.control import Controls
from konverge.model.manifest import ANY, CLUSTER, Key
from konverge.model.record import Record
from konverge.references.cycles import needs_only_ready_members
from konverge.references.graph import Graph
from konverge.references.parents import PARENTS
from konverge.references.records import ATTACHING_KINDS, ParentsOf, Records
from konverge.references.resolve import resolve
from konverge.runtime.deployment import Deployment
from konverge.runtime.switch import in_force
from konverge.store.state import Store

# A target with more has its users read only when they are needed.
_FEW_USERS = 20


class StoredRecords(Records):
    known: dict[Key, Record]
    may_be_arriving = fetches = True

    def __init__(self, store: Store, cluster: Mapping[Key, Record], controls: Controls) -> None:
        super().__init__(cluster, controls)
        self._store = store
        self._asked: set[Key] = set()
        self._kinds: dict[Key, Sequence[Record]] = {}
        self._users: dict[Key, list[Record]] = {}
        self._user_keys: dict[Key, list[Key]] = {}
        self._children_indexed = False

    def load(self, keys: Iterable[Key]) -> None:
        wanted = {key for key in keys if key.name != ANY and key.namespace != CLUSTER} - self._asked
        self.known |= self._store.records(sorted(wanted))
        self._asked |= wanted

    def load_around(self, records: Iterable[Record]) -> None:
        """What their manifests may refer to."""
        declared = [each for each in records if not each.declared.removal]
        members = [key for each in declared for key in each.manifest.members]
        self.load(
            [*_named_by(declared), *members, *(key for each in declared for key in parts_to_read(each))]
        )
        # An instance's check for cycles follows its members' references too.
        searching = (each for each in declared if not needs_only_ready_members(each, self))
        followed = (self.get(key) for each in searching for key in each.manifest.members)
        self.load(_named_by(filter(None, followed)))

    def load_users(self, keys: Iterable[Key]) -> None:
        listed = self._store.few_users_of(list(keys))
        edges = {key: users for key, users in listed.items() if len(users) <= _FEW_USERS}
        found = self._store.records(user for users in edges.values() for user in users)
        self._users |= {
            key: [found[it] for it in sorted(users) if it in found] for key, users in edges.items()
        }

    def get(self, key: Key) -> Record | None:
        self.load([key])
        return super().get(key)

    def of_kind(self, pattern: Key) -> Sequence[Record]:
        if pattern not in self._kinds:
            found = self._store.of_kind(pattern)
            self.known |= found
            self._asked |= found.keys()
            self._kinds[pattern] = list(found.values())
        return self._kinds[pattern]

    def user_keys(self, key: Key) -> Sequence[Key]:
        if key not in self._user_keys:
            self._user_keys[key] = self._store.users(key)
        return self._user_keys[key]

    def with_edge_to(self, key: Key) -> Iterator[Record]:
        if (loaded := self._users.pop(key, None)) is not None:
            yield from loaded
            return
        for page in self._store.users_in_pages(key):
            yield from self._in_order(page)

    def attachable_to(self, key: Key) -> Sequence[Record]:
        if key not in self._attachable:
            self._attachable[key] = self._store.users_among(key, ATTACHING_KINDS)
        return self._in_order(self._attachable[key])

    def _in_order(self, keys: Sequence[Key]) -> list[Record]:
        found = self._store.records(keys)
        return [found[key] for key in keys if key in found]

    def with_parent(self, keys: Iterable[Key], parents_of: ParentsOf) -> Sequence[Record]:
        self._children_indexed = self._children_indexed or self._store.children_indexed()
        if not self._children_indexed:
            # A record that an earlier version stored has no edge to a parent that it names by id.
            # In a table of more than one page, the sweep has already written them.
            everything = Records(self._store.packed_records())
            self._store.index_children(
                (record.key, key)
                for record in everything.known.values()
                for key in parents_of(record, everything)
                if key.namespace == PARENTS and key not in record.state.uses
            )
        children = {child for key in keys for child in self._store.users(key)}
        return list(self._store.records(sorted(children)).values())


def graph_around(deployment: Deployment, records: Iterable[Record]) -> Graph:
    cluster = deployment.store.cluster()
    stored = StoredRecords(deployment.store, cluster.records, in_force(deployment, cluster.controls))
    stored.load_around(records)
    return Graph(stored, kind_of, deployment.home)


def _named_by(records: Iterable[Record]) -> list[Key]:
    """With nothing known, a reference names every key that it could mean."""
    return [key for each in records for key in resolve(kind_of(each), each, Records()).uses]

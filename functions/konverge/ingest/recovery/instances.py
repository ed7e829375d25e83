"""Tying a source's manifests to the resources that they had before the state table was lost."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from konverge.ingest.recovery.nameless import NamelessLists
from konverge.ingest.recovery.reports import keep_unclaimed, reported_by, unclaimed, unrecovered
from konverge.lifecycle.status.recovery import LastKnown
from konverge.model.layout import tenant_of
from konverge.model.manifest import Key, Manifest
from konverge.model.record import Record
from konverge.model.renames import former_keys
from konverge.model.source import Source
from konverge.runtime.deployment import Deployment
from konverge.runtime.switch import restore_pause


class Recovery:
    """For one valid version of a source, before its inventory has grown."""

    def __init__(
        self,
        deployment: Deployment,
        source: Source,
        manifests: Mapping[Key, Manifest],
        known: Mapping[Key, Record],
    ) -> None:
        self._deployment, self._source, self._manifests = deployment, source, manifests
        new = sorted(manifests.keys() - known.keys())
        self._formers = {key: _former_keys(source, manifests, key) for key in new}
        self._renamed = deployment.store.records(old for keys in self._formers.values() for old in keys)
        self._names = {
            key: [key, *(old for old in formers if old not in self._renamed)]
            for key, formers in self._formers.items()
        }
        self.lists = NamelessLists(deployment, source, manifests, known, self._names)

    def recover(self) -> dict[Key, LastKnown]:
        """Of the keys that have no record, those that an earlier table had, or may have had."""
        source, names = self._source, {name for each in self.lists.lost.values() for name in each}
        # A whole source's own status object is news only after a restore.
        if not source.whole:
            names.add(source.name)
        reports = {name: reported_by(self._deployment, name) for name in sorted(names)}
        instances = self._claim(reports) if reports else {}
        self._keep_the_rest(reports.get(source.name, {}))
        if any(each.uid for each in instances.values()):
            restore_pause(self._deployment)
            # A former name may have a resource that no status object shows yet.
            unsure = [key for key, formers in self._formers.items() if formers]
        else:
            unsure = self._with_a_lost_name(self._names.keys() - instances.keys())
        return {key: LastKnown() for key in unsure} | instances

    def _claim(self, reports: dict[str, dict[Key, LastKnown]]) -> dict[Key, LastKnown]:
        instances = {}
        for key, names in self._names.items():
            instance = self._last_known(names, reports)
            if instance and instance.moved_from:
                # Of two that name the same old one, the first has it.
                del reports[self._source.name][instance.moved_from]
            # A restored table may still have it under its old name, from which it then moves again.
            uids = [self._renamed[it].declared.uid for it in self._formers[key] if it in self._renamed]
            if instance and instance.uid not in uids:
                instances[key] = instance
        return instances

    def _last_known(
        self, names: Sequence[Key], reports: Mapping[str, Mapping[Key, LastKnown]]
    ) -> LastKnown | None:
        """`names` are its key and its former ones. Another source may still declare one of the latter."""
        key, *formers = names
        own, lost = reports.get(self._source.name, {}), self.lists.lost
        found = [own.get(key), *(reports[name].get(key) for name in lost.get(key, ()))]
        found += [self._unclaimed.get(key)] if key in lost and not any(found) else []
        found += [own[old].having(moved_from=old) for old in formers if old in own and own[old].identifier]
        was_known = any(found) or lost.keys() & names or any(old in own for old in formers)
        return next((each for each in found if each and each.uid), LastKnown() if was_known else None)

    @cached_property
    def _unclaimed(self) -> dict[Key, LastKnown]:
        return unclaimed(self._deployment)

    def _keep_the_rest(self, own: Mapping[Key, LastKnown]) -> None:
        """While an instance does not expand, its members are not known, and the status object keeps all."""
        if not any((it := each.meaning.expansion) and it.fault for each in self._manifests.values()):
            keep_unclaimed(self._deployment, {key: own[key] for key in own.keys() - self._manifests.keys()})

    def _with_a_lost_name(self, keys: Collection[Key]) -> list[Key]:
        renaming = {key: formers for key in keys if (formers := self._names[key][1:])}
        lost = set(unrecovered(self._deployment)) if renaming else set()
        return [key for key, formers in renaming.items() if lost.intersection(formers)]


def _former_keys(source: Source, manifests: Mapping[Key, Manifest], key: Key) -> list[Key]:
    """A name that is declared again is another resource's, and a tenant takes nothing from elsewhere."""
    tenant = tenant_of(source.name)
    return [
        it for it in former_keys(manifests[key]) if it not in manifests and tenant in (None, it.namespace)
    ]

"""What a loss of the state table may cost, by "With no backup" in docs/operations.md."""

from collections import defaultdict

from tests.proof.census import CLOUD_CONTROL, census
from tests.proof.outsider import is_theirs
from tests.proof.parts import PARTS
from tests.proof.user import file_of, ready_condition


class Loss:
    def __init__(self, lab, user, kinds):
        self.leftovers = defaultdict(set)
        """By kind, the ids of what may stay in AWS."""
        self.unshown = defaultdict(set)
        """By kind, the ids of what no status object showed."""
        self.uncleared = set()
        """The kinds and ids of what may keep the tag that was taken out of its manifest."""
        self._lab, self._user, self._kinds = lab, user, kinds
        self._unread, self._unsynced = set(), set()
        """The kinds that status has not listed since the loss, and those that it has not called Ready."""
        self._unfound = set()
        """The kinds whose new record is not known to have heard of its resource."""
        self._strayed = set()
        """The kinds that were recovered from a file whose status did not show them, until they are found."""
        self._shown, self._calls_before = [], 0

    def begin(self):
        user, self._calls_before = self._user, len(self._lab.cloud.calls)
        self._unread, self._unfound, self._unsynced = (set(self._kinds) for _ in range(3))
        self._shown = [
            (file, _kind_in(key), it.get("identifier", ""))
            for file, report in user.reports().items()
            for key, it in report["instances"].items()
        ]
        for kind in self._kinds:
            things = self.ours(kind)
            agreed = user.reshaped[kind] and (user.trusting or kind in user.approved)
            if len(things) > 1 or (agreed and not any(self.fits(kind, it) for it in things)):
                # The old half of a replacement was still to be removed.
                self.leftovers[kind] |= {it.id for it in things}
            self.leftovers[kind] |= {it.id for it in things if self.has_former_name(kind, it)}
        self.look()

    def look(self):
        """Call it around each upload, since what is edited before the recovery is excused too."""
        for kind in sorted(self._unsynced):
            for thing in self.ours(kind):
                if "draft" in thing.tags and self._user.editions[kind].setting:
                    self.uncleared.add((kind, thing.id))
                if kind in self._unfound and kind not in self._user.declared:
                    self.leftovers[kind].add(thing.id)
                if self._is_from_before(kind) and not self._was_shown(kind, thing):
                    self.unshown[kind].add(thing.id)
                if kind in self._unread and self._has_lost_its_name(kind, thing):
                    self.leftovers[kind].add(thing.id)

    def follow(self, report):
        """The recovery of a manifest is over once status lists it, unless it came from another file."""
        found = set(map(_kind_in, report["instances"]))
        # A file that is read without a manifest stops showing its resource.
        listed = found | {resource["kind"] for resource in report["resources"]}
        self._shown = [it for it in self._shown if it[0] != file_of(report) or it[1] in listed]
        known = found | {kind for file, kind, _ in self._shown if file == file_of(report)}
        self._strayed -= found
        for resource in report["resources"]:
            kind = resource["kind"]
            if kind in self._unread:
                self.look()
                self._unread.remove(kind)
                self._strayed |= {kind} - known
            if kind in self._unfound & known:
                self.look()
                self._unfound.remove(kind)
            if kind in self._unsynced and ready_condition(resource)["status"] == "True":
                self._unsynced.remove(kind)
                # It has been taken back, so it has to go with its manifest.
                if len(things := self.ours(kind)) == 1:
                    self.leftovers[kind].discard(things[0].id)

    def end(self):
        """At rest, so no earlier loss can excuse anything more."""
        progress = (self._unread, self._unfound, self._unsynced, self._strayed)
        for excuses in (self.leftovers, self.unshown, *progress):
            excuses.clear()

    def hides(self, kind, thing):
        return kind in self._strayed or thing.id in self.leftovers[kind]

    def ours(self, kind):
        return [it for it in census(self._lab.cloud, kind) if not is_theirs(it)]

    def fits(self, kind, thing):
        """Neither it nor what it is inside needs a replacement."""
        part = PARTS[kind]
        if part.name and thing.name != part.name(self._user.editions[kind].shape):
            return False
        hosts = ((host, it) for host in part.inside for it in self.ours(host) if thing.refers_to(it.id))
        return all(self.fits(*host) for host in hosts)

    def has_former_name(self, kind, thing):
        """Its move had not finished."""
        mark = thing.tags.get("konverge:resource")
        return bool(mark) and not mark.endswith(f"/{self._user.names[kind]}")

    def _is_from_before(self, kind):
        """A create that Cloud Control had accepted can land after the recovery."""
        since = self._lab.cloud.calls[self._calls_before :]
        created = (it.params["TypeName"] for it in since if it.operation == "CreateResource")
        return kind in self._unread or (kind in CLOUD_CONTROL and CLOUD_CONTROL[kind] not in created)

    def _has_lost_its_name(self, kind, thing):
        """The manifest has another AWS name by now, and is in a file whose status did not show this one."""
        part = PARTS[kind]
        is_renamed = part.name and thing.name != part.name(self._user.editions[kind].shape)
        files = (file for file, kinds in self._user.files.items() if kind in kinds)
        return is_renamed and not all(self._was_shown(kind, thing, file) for file in files)

    def _was_shown(self, kind, thing, within=None):
        parts = thing.id.split("|")
        shown = (it for file, other, it in self._shown if other == kind and within in (None, file))
        return any(all(it in identifier for it in parts) for identifier in shown)


def _kind_in(key):
    return key.split("/")[2]

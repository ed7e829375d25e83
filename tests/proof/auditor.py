"""The nine promises, held against the cloud and the record of calls, never against the state table."""

import json
import time
from collections import Counter

from tests.proof.caretaker import Caretaker
from tests.proof.census import TEAMS_PREFIX, census, deleted_by, service_of
from tests.proof.crowd import PREFIX
from tests.proof.lab import Broken
from tests.proof.loss import Loss
from tests.proof.outsider import COST_CENTRE, is_theirs, tampered_in
from tests.proof.parts import GENERATED, PARTS, SECRET, with_contents, with_needs
from tests.proof.teams_audit import TeamsAudit
from tests.proof.teams_loss import TeamsLoss
from tests.proof.user import condition, file_of, ready_condition
from tests.proof.values import Values

MANAGED = {service_of(kind) for kind in PARTS}
_SWEEP_SECONDS = 300
# A refused write is tried again within the hour.
_PATIENCE_SECONDS = 3 * 3600
# Cloud Map does not report a namespace's VPC.
_UNSEEN = {("CloudMapNamespace", "VPC")}


def _secret_in(text):
    return "a secret" if SECRET in text else "a generated secret" if GENERATED in text else None


class Auditor:
    def __init__(self, lab, user, outsider, kinds, teams, crowd=None):
        self.notes = Counter()
        """What happened that the design allows."""
        self.writes = []
        """konverge's, to managed services."""
        self._lab, self._user, self._outsider, self._kinds = lab, user, outsider, kinds
        self._crowd, self._values = crowd, Values(lab, user, outsider, self.notes)
        self._teams, self._teams_loss = teams, TeamsLoss(lab, teams, self.notes)
        self._teams_audit = TeamsAudit(lab, teams, self._teams_loss, self.notes)
        self._loss = Loss(lab, user, kinds)
        self._caretaker = Caretaker(lab, user, outsider, self._loss, self.notes)
        user.around_upload, teams.around_upload = self._loss.look, self._teams_loss.look
        self._seen_calls = len(lab.cloud.calls)
        self._confirmed = set()
        self._at_rest = {}
        """Things by kind, for as long as nobody has written to their service."""
        lab.watch(self._follow)

    def note_loss(self):
        """Of the state table."""
        self._catch_up()
        self._loss.begin()
        self._teams_loss.begin()
        self._crowd.lose_state()

    # As the calls are made

    def _follow(self, worker, service, operation, when):
        if when == "after":
            self._catch_up()
            return
        self._teams_audit.before_call(operation)
        if {"LogGroup", "SecretsManagerSecret"}.intersection(self._kinds):
            self._values.before_call(worker, operation)

    def _catch_up(self):
        calls, start = self._lab.cloud.calls, self._seen_calls
        self._seen_calls = len(calls)
        writes = [call for call in calls[start:] if call.is_write]
        for service in {call.service for call in writes} & MANAGED:
            self._at_rest = {kind: it for kind, it in self._at_rest.items() if service_of(kind) != service}
        for call in (call for call in writes if call.caller):
            if call.service in MANAGED:
                self.writes.append(call)
                self._check_namesakes(call)
                if target := deleted_by(call):
                    self._check_deletion(call, *target)
                elif call.operation == "UpdateResource":
                    self._values.check_update(call)
                if GENERATED in str(call.params) and not call.error:
                    self.notes["generated secret: passed on"] += 1
            elif secret := _secret_in(str(call.params)):
                raise Broken(9, f"{secret} was sent to {call.service} {call.operation}")
            elif (
                call.operation == "PutObject"
                and call.params["Key"].startswith("status/manifests/")
                and not call.error
            ):
                self._check_report(json.loads(call.params["Body"]))

    def _check_namesakes(self, call):
        for kind, made in self._outsider.namesakes.items():
            if service_of(kind) == call.service and (now := list(filter(is_theirs, self._things(kind)))) != [
                made
            ]:
                raise Broken(2, f"after {call.operation}, somebody else's {made} has become {now}")

    def _check_deletion(self, call, kind, identifier):
        if identifier.startswith(PREFIX):
            self._crowd.check_deletion(identifier)
            return
        if identifier in self._teams.seen:
            self._teams_audit.check_deletion(kind, identifier)
            return
        user, grace = self._user, self._lab.box.settings.grace_seconds
        approved = kind in user.approved
        removed = user.was_removed(kind, 0 if approved else grace)
        # What was inside something that has been deleted is replaced with one inside the new.
        orphaned = any(kind in with_contents([gone]) - {gone} for gone in self._outsider.destroyed)
        if not (removed or orphaned):
            # Each edit that needs a replacement excuses one deletion.
            user.deleted[kind].add(identifier)
            if len(user.deleted[kind]) > user.reshaped[kind]:
                raise Broken(5, f"{call.operation} for {identifier}, which was neither removed nor replaced")
        # A role's policies follow it with no approval of their own.
        follows = kind in ("IAMPolicyAttachment", "IAMRolePolicy")
        holds_data = PARTS[kind].stateful and not user.is_disposable(kind)
        if (holds_data or not (removed or follows)) and not (approved or user.trusting):
            raise Broken(5, f"{call.operation} for {identifier}, without consent")
        if self._outsider.tagged.get(kind) == identifier:
            del self._outsider.tagged[kind]
        for other in self._kinds:
            for thing in self._things(other) if kind in PARTS[other].needs else ():
                is_known = not (is_theirs(thing) or self._loss.hides(other, thing))
                if is_known and thing.refers_to(identifier):
                    raise Broken(
                        6, f"{call.operation} for {identifier}, while {other} {thing.id} refers to it"
                    )

    def _check_report(self, report):
        """A report on the latest upload is trusted by whoever waits for it."""
        file = file_of(report)
        if file.startswith(TEAMS_PREFIX):
            self._teams_loss.follow(report)
            self._teams_audit.check_report(report)
            return
        if file.startswith(PREFIX):
            self._crowd.follow(report)
            return
        self._loss.follow(report)
        if not report["valid"] or report["version"] != self._user.versions[file]:
            return
        for resource in report["resources"]:
            kind, claim = resource["kind"], (resource["kind"], self._user.editions[resource["kind"]])
            if ready_condition(resource)["status"] != "True" or kind not in self._user.files[file]:
                continue
            self._user.saw_it_back(kind)
            if obstacle := self._user.obstacles.get(kind):
                raise Broken(8, f"{kind} is reported Ready, though a part of it is {obstacle}")
            if claim not in self._confirmed and not self._outsider.meddled:
                self._confirmed.add(claim)
                things = self._ours(kind)
                if all(self._difference(kind, thing) for thing in things):
                    raise Broken(8, f"{kind} is reported Ready as {claim[1]}, and AWS has {things}")

    # Once the trouble is over

    def come_to_rest(self, final=True):
        """Let it settle, sweep and approve as needed, and then check all that can be seen."""
        box, deadline = self._lab.box, time.time() + _PATIENCE_SECONDS
        box.settle(1800)
        self._teams_audit.flush()
        self._check_drift_is_told()
        while complaints := self._complaints():
            if time.time() > deadline:
                raise Broken(complaints[0][0], "; ".join(what for _, what in complaints) + self._stuck())
            self._caretaker.tidy()
            self._teams_loss.tidy()
            if self._user.approve() | self._teams.approve():
                self.notes["asked for approval"] = 1
            else:
                self.notes["needed a sweep"] = 1
                self._lab.wait(_SWEEP_SECONDS)
                box.sweep()
            box.settle(1800)
        self._check_leftovers()
        if final:
            self.check_quiet()
            self._loss.end()
            self._teams_loss.end()
            self._user.start_afresh()
            self._teams_audit.rested()
            self._outsider.meddled, self._outsider.destroyed = False, set()

    def await_repair(self, kind):
        """While its manifest cannot be applied whole, and with no approval, outside changes are undone."""
        obstacle, deadline = self._user.obstacles[kind], time.time() + _PATIENCE_SECONDS
        # Undoing a longer retention or a new replica needs consent.
        excused = (
            {"setting"} if kind in ("LogGroup", "SecretsManagerSecret") and not self._user.trusting else set()
        )
        self._lab.box.settle(600)
        self._check_drift_is_told()
        while left := [it for it in self._ours(kind) if tampered_in(kind, it) - excused]:
            if time.time() > deadline:
                raise Broken(7, f"drift is not repaired beside what is {obstacle}: {left}{self._stuck()}")
            self._lab.wait(_SWEEP_SECONDS)
            self._lab.box.sweep()
            self._lab.box.settle(600)
        # A report with no version is of a file that a denied call kept from being read.
        if any(report["version"] and not report["valid"] for report in self._user.reports().values()):
            raise RuntimeError(f"what is {obstacle} made the file invalid, so nothing was tested")

    def _check_drift_is_told(self):
        """An outside change that outlasts a sweep is never reported as absent or repaired."""
        if not self._drifted():
            return
        # By then a dead worker's lease is over, and its message has come again.
        self._lab.wait(900)
        self._lab.box.sweep()
        self._lab.box.settle(600)
        drifted = self._drifted()
        for it in self._user.resources():
            kind, said = it["kind"], condition(it, "Drifted")
            if kind in drifted and it["metadata"]["name"] == self._user.names[kind] and said:
                self.notes["drift: outlasted a sweep, and status had to say so"] += 1
                if said["status"] == "False":
                    raise Broken(8, f"{kind} says {said['reason']}, and is {self._ours(kind)}{self._stuck()}")

    def _drifted(self):
        self._catch_up()
        ours = {kind: self._ours(kind) for kind in self._user.declared} if self._outsider.meddled else {}
        return {kind for kind, its in ours.items() if its and all(tampered_in(kind, it) for it in its)}

    def is_tampered(self, kind):
        return kind in self._drifted()

    def remember(self):
        """Saves reading again what a later run leaves alone."""
        self._at_rest = {kind: self._things(kind) for kind in self._kinds}

    def check_quiet(self):
        made = len(self.writes)
        self._lab.box.sweep()
        self._lab.box.settle(600)
        if writes := self.writes[made:]:
            raise Broken(3, f"a sweep of an unchanged cloud led to {[call.operation for call in writes]}")

    def _check_leftovers(self):
        for line in self._lab.log:
            if secret := _secret_in(line):
                raise Broken(9, f"{secret} was logged: {line}")
            # A call that was made to fail is no fault of konverge's.
            if line.startswith("Unexpected") and "_make_api_call" not in line:
                raise Broken(8, f"konverge met a fault of its own: {line}")
        self._lab.log.clear()
        self._values.check_rotated()
        for letter in self._lab.box.dead_letters():
            if not self._lab.deliveries.explains(letter):
                raise Broken(7, f"a dead letter that no injected fault explains: {str(letter)[:600]}")
            self.notes["left a dead letter, after injected faults alone"] = 1

    def _complaints(self):
        self._catch_up()
        ours = {kind: self._ours(kind) for kind in self._kinds}
        blocked = self._blocked()
        found = [it for kind in self._kinds if kind not in blocked for it in self._against_cloud(kind, ours)]
        return [*found, *self._against_status(blocked), *self._teams_audit.complaints()]

    def _blocked(self):
        """What has to wait for somebody else's namesake to go."""
        editions = self._user.editions
        taken = {
            kind
            for kind, it in self._outsider.namesakes.items()
            if it.name == PARTS[kind].name(editions[kind].shape)
        }
        waiting = {kind for kind in self._kinds if taken.intersection(with_needs([kind]))}
        # What they still use cannot be deleted or replaced meanwhile.
        return set(with_needs(waiting))

    def _against_cloud(self, kind, ours):
        found, declared = ours[kind], kind in self._user.declared
        if len(found) > declared or any(thing.twin_revisions for thing in found):
            yield 1, f"{'a duplicate' if declared else 'a leak'} of {kind}: {found}"
        elif declared and not found:
            yield 7, f"{kind} is missing"
        elif declared:
            (thing,) = found
            if difference := self._difference(kind, thing):
                yield difference
            if self._outsider.tagged.get(kind) == thing.id and not COST_CENTRE.items() <= thing.tags.items():
                yield 4, f"{kind} has lost somebody else's tag"
            for need in PARTS[kind].needs:
                if (kind, need) not in _UNSEEN and not any(thing.refers_to(it.id) for it in ours[need]):
                    yield 6, f"{kind} does not refer to its {need}"

    def _difference(self, kind, thing):
        part, edition = PARTS[kind], self._user.editions[kind]
        wanted = (part.name and part.name(edition.shape), part.setting and part.setting(edition.setting))
        if (thing.name, thing.setting) != wanted:
            return 7, f"{kind} is {thing}, not {wanted}"
        if replicas := thing.raw.get("ReplicaRegions"):
            return 7, f"{kind} has the replicas {replicas}, which nobody declared"
        tags = {key: value for key, value in thing.tags.items() if key in ("edit", "draft")}
        if edition.setting and (kind, thing.id) in self._loss.uncleared:
            tags.pop("draft", None)
        if part.tagged and tags != part.tags(edition):
            return 4, f"{kind} has the tags {tags}, not {part.tags(edition)}"
        if part.tagged and not thing.tags.get("konverge:resource", "").endswith(
            f"/{kind}/{self._user.names[kind]}"
        ):
            return 2, f"{kind} lacks its mark: {thing.tags}"
        return None

    def _against_status(self, blocked):
        """The cloud is known to be right where it matters, so status has to say just that."""
        user, reports = self._user, self._user.reports()
        for file, kinds in user.files.items():
            shown = reports.get(file, {"version": None, "resources": []})
            conditions = {
                (it["kind"], it["metadata"]["name"]): ready_condition(it) for it in shown["resources"]
            }
            ready = {label for label, it in conditions.items() if it["status"] == "True"}
            wanted = {(kind, user.names[kind]) for kind in kinds}
            if shown["version"] != user.versions[file]:
                yield 7, f"the status of {file} is not that of its last upload"
            if not all(
                it["reason"] and it["message"] for label, it in conditions.items() if label not in ready
            ):
                yield 8, f"the status of {file} leaves something unexplained"
            for label in sorted((wanted | conditions.keys()) - (wanted & ready)):
                if label[0] not in blocked:
                    yield (
                        7,
                        f"{label[0]} is not Ready" if label in wanted else f"{label[0]} lingers in {file}",
                    )
            for kind, _ in sorted(ready):
                if kind in blocked and all(self._difference(kind, thing) for thing in self._ours(kind)):
                    yield 8, f"{kind} is reported Ready, and is not"

    def _stuck(self):
        resources = self._user.resources() + self._teams.resources()
        conditions = [(it["kind"], ready_condition(it)) for it in resources]
        return "".join(
            f"\n    {kind} {it['reason']}: {it['message']}"
            for kind, it in conditions
            if it["status"] != "True"
        )

    def _things(self, kind):
        return self._at_rest[kind] if kind in self._at_rest else census(self._lab.cloud, kind)

    def _ours(self, kind):
        return [thing for thing in self._things(kind) if not is_theirs(thing)]

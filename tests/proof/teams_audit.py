"""The part of the audit that covers blueprints, instances and shares."""

import time
from collections import Counter

from tests.proof.lab import Broken
from tests.proof.teams import BLUEPRINTS, NETWORK, TEAMS, team_file
from tests.proof.user import file_of, ready_condition


class TeamsAudit:
    def __init__(self, lab, teams, loss, notes):
        self._lab, self._teams, self._loss, self._notes = lab, teams, loss, notes

    # As the calls are made

    def before_call(self, operation):
        if self._teams.files and operation in ("DeleteVpc", "DeleteSecurityGroup"):
            self._teams.census()

    def check_deletion(self, kind, identifier):
        teams, thing = self._teams, self._teams.seen[identifier]
        vpc = self._teams.seen[thing.raw["VpcId"]]
        known = (it for it in teams.census()[1] if it.id not in self._loss.leftovers)
        if kind == "VPC" and (inside := [it.name for it in known if it.refers_to(identifier)]):
            raise Broken(6, f"DeleteVpc for the shared VPC, while {inside} are in it")
        if vpc.name != teams.cidr:
            self._notes["teams: deletions for a replaced VPC"] += 1
            return
        if kind == "VPC" and teams.kept:
            raise Broken(6, f"DeleteVpc for the shared VPC, while {sorted(teams.kept)} use it")
        removed_at = teams.removed_at.get(NETWORK if kind == "VPC" else thing.name)
        if removed_at is None or time.time() < removed_at + self._lab.box.settings.grace_seconds:
            raise Broken(
                5, f"a delete call for the member {thing.name}, which was neither removed nor replaced"
            )

    def check_report(self, report):
        """An instance that is Ready as last uploaded has every group that its spec names."""
        teams = self._teams
        team = next((it for it in TEAMS if team_file(it) == file_of(report)), None)
        if (
            not team
            or report["version"] != teams.versions[team_file(team)]
            or teams.meddled
            or teams.renumbered
        ):
            return
        if any(it["kind"] == "Service" and _is_ready(it) for it in report["resources"]):
            found = {it.name for it in self._teams.census()[1]}
            if missing := [name for name in teams.groups[team] if (team, name) not in found]:
                raise Broken(8, f"the instance of {team} is reported Ready, without {missing}")

    # At rest

    def flush(self):
        """Where several outcomes are right, none shows a lost wake-up, so a sweep has to come first."""
        teams = self._teams
        if teams.files and (teams.flaw or (teams.meddled and teams.admitted != set(TEAMS))):
            # By then a dead worker's lease is over.
            self._lab.wait(900)
            self._lab.box.sweep()
            self._lab.box.settle(1800)

    def complaints(self):
        teams = self._teams
        if not teams.files:
            return []
        vpcs, groups = self._teams.census()
        return [*self._against_vpcs(vpcs), *self._against_groups(groups, vpcs), *self._against_status(groups)]

    def rested(self):
        teams = self._teams
        if not teams.files:
            return
        groups = {it.name for it in self._teams.census()[1]}
        if teams.flaw:
            self._notes[f"teams: rests with members, and blueprints {teams.flaw}"] += bool(groups)
            return
        why = "a withdrawn share" if teams.has_network else "a removed network"
        self._notes[f"teams: rests with users of {why}"] += any(it not in teams.admitted for it, _ in groups)
        self._notes["teams: rests with a new use refused"] += bool(teams.wanted - groups)
        teams.catch_up(groups)

    def _against_vpcs(self, vpcs):
        teams = self._teams
        if len(vpcs) > (teams.has_network or bool(teams.wanted)):
            yield 1, f"a duplicate or a leak of the shared VPC: {vpcs}"
        elif not teams.flaw and teams.has_network and [it.name for it in vpcs] != [teams.cidr]:
            yield 7, f"the shared VPC does not follow its blueprint to {teams.cidr}: {vpcs}"

    def _against_groups(self, groups, vpcs):
        teams, counts = self._teams, Counter(it.name for it in groups)
        # With a flaw, members are as some earlier upload had them.
        allowed, ports = (teams.ever_wanted, teams.ports) if teams.flaw else (teams.wanted, {teams.port})
        due = {it for it in teams.wanted if it[0] in teams.admitted}
        if teams.flaw:
            due = {it for it in due if teams.expands and it[1] != "extra"}
        for name in sorted((teams.kept | due) - counts.keys()):
            yield 7, f"the member {name} is missing"
        for group in groups:
            team = group.name[0]
            if counts[group.name] > 1 or group.name not in allowed or not teams.groups[team]:
                yield 1, f"a duplicate or a leak of the member {group.name}"
            elif team not in teams.ever_admitted and group.name not in teams.at_last_rest:
                yield 2, f"the member {group.name} was made in a VPC that is not shared with it"
            elif group.setting not in list(ports):
                yield (
                    7,
                    f"the member {group.name} does not follow its blueprint: {group.setting}, not {ports}",
                )
            elif not any(group.refers_to(it.id) for it in vpcs):
                yield 6, f"the member {group.name} is not in the shared VPC"

    def _against_status(self, groups):
        teams, reports = self._teams, self._teams.reports()
        existing = {it.name for it in groups}
        for file, version in teams.versions.items():
            report = reports.get(file, {"version": None, "valid": True, "resources": []})
            if report["version"] != version or report["valid"] == (
                file == BLUEPRINTS and teams.flaw == "invalid"
            ):
                yield 7, f"the status of {file} is not that of its last upload"
            if not version and report["resources"] and not (file == NETWORK and teams.wanted):
                yield 7, f"something lingers in {file}"
            if version and file != BLUEPRINTS:
                yield from self._against_instance(file, report["resources"], existing)

    def _against_instance(self, file, resources, existing):
        teams = self._teams
        team = next((it for it in TEAMS if team_file(it) == file), None)
        shown = {it["metadata"]["name"]: it for it in resources}
        instance = shown.get("app" if team else "net")
        complete = {it for it in teams.wanted if it[0] == team} <= existing
        if instance is None:
            yield 7, f"the status of {file} lacks its instance"
        elif teams.flaw in ("failing", "withdrawn"):
            if ready_condition(instance)["reason"] != "Error":
                yield 8, f"the instance in {file} does not say that it does not expand"
        elif not teams.flaw and _is_ready(instance) != complete:
            yield (
                (7, f"the instance in {file} is not Ready")
                if complete
                else (8, f"{file} is Ready, and is not")
            )
        for _, name in sorted(it for it in existing & teams.wanted if it[0] == team):
            if (member := shown.get(f"app-{name}")) is None or not _is_ready(member):
                yield 7, f"the member {name} of {team} runs, and is not Ready"


def _is_ready(resource):
    return ready_condition(resource)["status"] == "True"

"""BatchJobDefinition: a family of revisions, of which our newest stands for the resource."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter

from konverge.aws.paging import glance, listed, pages_of
from konverge.kinds.batch.base import PASS_ROLE, TAGGING, BatchKind, writing
from konverge.kinds.batch.revision import JobDefinitionSpec, as_request, content_of, findings, stated
from konverge.kinds.listing import Found, Listing, separately
from konverge.kinds.revisions import IN_USE, family_of, in_place_of, is_marked
from konverge.model.abilities import Prunes
from konverge.model.data import Json, Tags, digest, grouped, present
from konverge.model.delta import Change, Delta
from konverge.model.kind import Aws, Finding, Live, Probe, Target, Traits, Verdict, WriteResult
from konverge.model.ownership import DEPLOYMENT_TAG

# Each takes a call, and a family may have thousands.
_REVISIONS_PER_PASS = 50
# A listing of every family has to stand a chance of saving this many calls for each of its pages.
_FAMILIES_PER_PAGE = 4


class JobDefinition(BatchKind, Prunes):
    name = "BatchJobDefinition"
    spec = JobDefinitionSpec
    outputs = ("jobDefinitionArn", "jobDefinitionName", "revision", "specHash")
    listing = ("describe_job_definitions", "jobDefinitions")
    traits = Traits(freezes_unmarked=True)
    reads = ("batch:DescribeJobDefinitions",)
    writes = (*TAGGING, "batch:RegisterJobDefinition", "batch:DeregisterJobDefinition", PASS_ROLE)

    def check(self, spec: Json) -> Iterable[Finding]:
        return findings(spec)

    def desired(self, fields: Json) -> Json:
        return content_of(fields) | present(name=fields["name"], keepRevisions=fields.get("keepRevisions"))

    def judge(self, change: Change, live: Live) -> Verdict:
        renews = () if change.path == "keepRevisions" else ("jobDefinitionArn", "revision", "specHash")
        if change.path == "name" and change.new == live.name:
            # No rename: the name leads to someone else's revision, and a new one of ours wins it back.
            return Verdict(renews=renews)
        return replace(super().judge(change, live), renews=renews)

    def read(self, aws: Aws, probes: Sequence[Probe]) -> Mapping[str, Live]:
        """Revision numbers have no gaps, so one that has no successor is the newest of its family."""
        arns = [arn for probe in probes for arn in (probe.identifier, _successor(probe.identifier))]
        known = {revision["jobDefinitionArn"]: revision for revision in self.described(aws, arns)}
        evident = {probe.identifier: _evident_family(probe.identifier, known) for probe in probes}
        families = self._families(aws, {family_of(arn) for arn, family in evident.items() if family is None})
        found = {}
        for probe in probes:
            arn = probe.identifier
            family = families[family_of(arn)] if (shown := evident[arn]) is None else shown
            if ours := _ours(family, probe.mark, arn):
                whole = shown is None or arn.endswith(":1")
                found[arn] = replace(to_live(ours[-1], family[-1]), raw={"family": family} if whole else {})
                if IN_USE in probe.memo:
                    found[arn] = in_place_of(found[arn], to_live(family[-1], family[-1]))
        return found

    def find(self, aws: Aws, probes: Sequence[Probe]) -> Iterable[Live]:
        families = self._families(aws, {probe.name for probe in probes if probe.name})
        for probe in probes:
            if probe.name and (family := families[probe.name]):
                yield to_live((_ours(family, probe.mark) or family)[-1], newest=family[-1])

    def lookup(self, aws: Aws, probe: Probe, wanted: str) -> Live | None:
        """A name, or an ARN with no revision, stands for the newest revision."""
        family = self._family(aws, family_of(wanted))
        named = [each for each in family if wanted in _names_of(each)]
        return to_live(named[-1], newest=family[-1]) if named else None

    def survey(self, aws: Aws) -> Listing:
        active = _oldest_first(listed(aws.client("batch"), *self.listing, status="ACTIVE"))
        families = grouped((revision["jobDefinitionName"], revision) for revision in active)
        return separately(families, str, lambda name: [_found(name, families[name])])

    def create(self, aws: Aws, target: Target) -> WriteResult:
        with writing(aws) as batch:
            made = batch.register_job_definition(
                jobDefinitionName=target.fields["name"], tags=dict(target.tags), **as_request(target.fields)
            )
        return WriteResult(identifier=made["jobDefinitionArn"])

    def update(self, aws: Aws, target: Target, live: Live, delta: Delta) -> WriteResult:
        made = self.create(aws, target).identifier if _registers(delta) else None
        return WriteResult(identifier=made, waiting=_deregister(aws, self._surplus(aws, target, live)))

    def pruned_by(self, aws: Aws, target: Target, live: Live, delta: Delta) -> Sequence[str]:
        surplus = self._surplus(aws, target, live, to_come=int(_registers(delta))) if delta.changes else []
        return [f"{each['jobDefinitionName']}:{each['revision']}" for each in surplus]

    def _surplus(self, aws: Aws, target: Target, live: Live, to_come: int = 0) -> list[Json]:
        if not (keep := target.fields.get("keepRevisions")):
            return []
        ours = self._our_revisions(aws, live, target.tags)
        return ours[: max(len(ours) + to_come - keep, 0)]

    def delete(self, aws: Aws, target: Target, live: Live) -> WriteResult:
        family = live.raw.get("family") or self._family(aws, family_of(live.identifier))
        return WriteResult(waiting=_deregister(aws, _ours(family, target.tags, live.identifier)))

    def release(self, aws: Aws, target: Target, live: Live, mark_keys: Sequence[str]) -> None:
        for revision in self._our_revisions(aws, live, live.tags):
            super().release(aws, target, to_live(revision, newest=revision), mark_keys)

    def _family(self, aws: Aws, name: str) -> list[Json]:
        """Its active revisions."""
        return _oldest_first(
            listed(aws.client("batch"), *self.listing, jobDefinitionName=name, status="ACTIVE")
        )

    def _families(self, aws: Aws, names: set[str]) -> dict[str, list[Json]]:
        """One listing serves them all, if it is short."""
        pages = pages_of(aws.client("batch"), self.listing[0], status="ACTIVE")
        by_name, most = itemgetter("jobDefinitionName"), len(names) // _FAMILIES_PER_PAGE
        seen = glance(pages, self.listing[1], by_name, names, most, twins=True)
        return {
            name: _oldest_first(seen.found.get(name, ())) if seen.complete else self._family(aws, name)
            for name in sorted(names)
        }

    def _our_revisions(self, aws: Aws, live: Live, mark: Tags) -> list[Json]:
        return _ours(self._family(aws, family_of(live.identifier)), mark, live.identifier)


def _registers(delta: Delta) -> bool:
    return bool(delta.changes.keys() - {"keepRevisions"})


def _names_of(revision: Json) -> tuple[str, ...]:
    arn, name = revision["jobDefinitionArn"], revision["jobDefinitionName"]
    return arn, arn.rpartition(":")[0], name, f"{name}:{revision['revision']}"


def _oldest_first(revisions: Iterable[Json]) -> list[Json]:
    """So that work that is cut short leaves the current one alone."""
    return sorted(revisions, key=itemgetter("revision"))


def _evident_family(arn: str, known: Mapping[str, Json]) -> list[Json] | None:
    """The active revisions that matter, where a revision and the lack of a successor are enough to tell."""
    if arn not in known or _successor(arn) in known:
        return None
    if known[arn]["status"] == "ACTIVE":
        return [known[arn]]
    return [] if known[arn]["revision"] == 1 else None


def _successor(arn: str) -> str:
    family, _, number = arn.rpartition(":")
    return f"{family}:{int(number) + 1}"


def _ours(family: list[Json], mark: Tags, bound: str | None = None) -> list[Json]:
    """The revisions with our mark, whatever their uid, and the one we are bound to, even without it."""
    return [
        each for each in family if each["jobDefinitionArn"] == bound or is_marked(each.get("tags", {}), mark)
    ]


def to_live(revision: Json, newest: Json) -> Live:
    arn, name, content = revision["jobDefinitionArn"], revision["jobDefinitionName"], content_of(revision)
    # Whoever submits by name gets the newest revision. Unless that is this one, the name has drifted.
    return Live(
        identifier=arn,
        name=name,
        fields=content | {"name": name if revision is newest else f"{name}:{newest['revision']}"},
        tags=revision.get("tags", {}),
        outputs={
            "jobDefinitionArn": arn,
            "jobDefinitionName": name,
            "revision": revision["revision"],
            "specHash": digest(content),
        },
        fingerprint=arn,
        newest=(content if revision is newest else content_of(newest)) | {"name": name},
    )


def _deregister(aws: Aws, revisions: list[Json]) -> str | None:
    """Returns what is left for a later pass."""
    with writing(aws) as batch:
        for revision in revisions[:_REVISIONS_PER_PASS]:
            batch.deregister_job_definition(jobDefinition=revision["jobDefinitionArn"])
    left = len(revisions) - _REVISIONS_PER_PASS
    return f"Deregistering revisions: {left} to go" if left > 0 else None


def _found(name: str, family: list[Json]) -> Found:
    """A family's newest revision, unless an older one shows that the family has an owner."""
    marked = [revision for revision in family if DEPLOYMENT_TAG in revision.get("tags", ())]
    live = to_live((marked or family)[-1], newest=family[-1])
    return Found(live, name, stated(live.fields), live.identifier.rpartition(":")[0])

"""Reading one account and region, for all the resources that are in it. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from konverge.aws.accounts import Reach
from konverge.aws.errors import classified
from konverge.diff.three_way import declared
from konverge.lifecycle.decisions import Fail, Idle
from konverge.lifecycle.ownership import pick
from konverge.model.abilities import Generated, MakesPrincipals, within
from konverge.model.data import Tags, dig, present
from konverge.model.errors import Failure, Terminal, Uncertain
from konverge.model.guardrail import is_guardrail
from konverge.model.kind import Aws, Kind, Live, Probe, Target
from konverge.model.ownership import DEPLOYMENT_TAG, RESOURCE_TAG, UID_TAG, mark_of
from konverge.model.state import Reason
from konverge.model.unknown import holds_unknown
from konverge.observe.assessment import Assessment, unexpected
from konverge.observe.secret_outputs import storable_outputs
from konverge.observe.secret_values import SecretValues
from konverge.observe.share_tag import share_tag
from konverge.runtime.claims import claim_on, name_to_claim
from konverge.runtime.deployment import Deployment
from konverge.secrets.paths import masked, quotes_a_key, withheld
from konverge.secrets.values import Versions

if TYPE_CHECKING:
    from konverge.observe.tenants.checks import Tenants


def observe(deployment: Deployment, aws: Reach, assessments: Sequence[Assessment]) -> None:
    """A read that fails is an obstacle. It never means absent."""
    tenants = None
    if any(a.record.is_tenant for a in assessments):
        # Imported late, since it loads Cloud Control's modules and most deployments have no tenants.
        from konverge.observe.tenants.checks import Tenants

        tenants = Tenants(deployment, aws)
    _read_all(deployment, aws, tenants, assessments)
    if assessments and any(map(is_guardrail, assessments[0].graph.providers.cluster)):
        _apply_guardrails(assessments)
    for a in assessments:
        if isinstance(a.obstacle, Fail) or not a.kind:
            continue
        if failure := _attempt(partial(_check_owner, deployment, tenants, a), discreet=a.has_secrets):
            a.obstacle, a.live, a.outputs = Fail(failure), None, {}
        elif failure := _attempt(partial(_check_adoption, aws, a), discreet=a.has_secrets):
            a.obstacle = Fail(failure)


def _check_adoption(aws: Aws, a: Assessment) -> None:
    """It is done with the read, since adopting a resource that takes no tags needs no write."""
    live, record = a.live, a.record
    if a.obstacle or not (live and a.target and a.applied.is_blank and isinstance(a.kind, Generated)):
        return
    if record.leaving or a.outgoing or record.manifest.policy.observe or DEPLOYMENT_TAG in live.tags:
        return
    if a.is_ours and (why := a.kind.bar_to_adoption(aws, a.target, live)):
        a.obstacle = Idle(Reason.ERROR, f"{why}. Correct the manifest")


def _apply_guardrails(assessments: Sequence[Assessment]) -> None:
    """Imported late, so that a deployment with no guardrail starts no slower."""
    from konverge.guardrails.rules import rules_in_force
    from konverge.observe.admission import admit

    rules = rules_in_force(assessments[0].graph)
    for a in assessments:
        if a.kind and not a.obstacle and (failure := _attempt(partial(admit, rules, a), a.has_secrets)):
            a.obstacle = Fail(failure)


def _check_owner(deployment: Deployment, tenants: "Tenants | None", a: Assessment) -> None:
    """Where a resource that is not ours has no mark, the claim on its name says whose it is."""
    assert a.kind
    assert a.place
    if (live := a.live) and not (a.is_ours or RESOURCE_TAG in live.tags or a.record.manifest.policy.observe):
        claim = claim_on(a.place, a.kind, name_to_claim(live))
        holder = (
            tenants.claimant(a, claim) if tenants and a.record.is_tenant else deployment.store.claimant(claim)
        )
        a.live = replace(live, claimed_by=None if holder == a.record.key else holder)
    if tenants and a.record.is_tenant:
        tenants.check(a)


def _read_all(
    deployment: Deployment, aws: Reach, tenants: "Tenants | None", assessments: Sequence[Assessment]
) -> None:
    versions, batches = cache(lambda region: Versions(aws.in_region(region))), defaultdict(list)
    for a in assessments:
        aim = a.kind and partial(_aim, deployment, aws, versions(a.secrets_region), tenants, a)
        if aim and (failure := _attempt(aim, discreet=False)):
            a.obstacle = Fail(failure)
            if isinstance(failure, Uncertain) and not _answered(failure):
                return _give_up(assessments, failure)
        else:
            batches[a.kind, bool(a.probe and a.probe.identifier), _named_by_user(a)].append(a)
    queue = list(batches.values())
    for done, batch in enumerate(queue):
        failure = _attempt(partial(_read, deployment, aws, batch), discreet=any(a.has_secrets for a in batch))
        if isinstance(failure, Terminal) and len(batch) > 1:
            # One name that AWS dislikes fails a whole batch.
            queue += [[a] for a in batch]
        elif isinstance(failure, Uncertain) and not _answered(failure):
            return _give_up([a for rest in queue[done:] for a in rest], failure)
        elif failure:
            _give_up(batch, failure)
    return None


def _answered(failure: Failure) -> bool:
    """Otherwise every further call there would wait for its timeout too."""
    return hasattr(failure.__cause__, "operation_name")


def _give_up(assessments: Sequence[Assessment], failure: Failure) -> None:
    for a in assessments:
        a.obstacle = Fail(failure)


def _attempt(work: Callable[[], None], discreet: bool) -> Failure | None:
    try:
        with classified():
            work()
    except Failure as failure:
        return withheld(failure) if (discreet or quotes_a_key(failure)) and _answered(failure) else failure
    except Exception as error:
        return unexpected(error, discreet)
    return None


def _aim(
    deployment: Deployment, aws: Aws, versions: Versions, tenants: "Tenants | None", a: Assessment
) -> None:
    """Work out the target, and what to look for."""
    assert a.kind
    assert a.place
    a.kind = kind = within(a.kind, aws)
    a.digest_key = deployment.digest_key
    settings, state, observed = deployment.settings, a.record.state, a.record.manifest.policy.observe
    try:
        _set_target(deployment, versions, tenants, a)
    except Terminal as refusal:
        if not a.binding or a.record.leaving or a.outgoing:
            raise
        # The edit is refused, and drift is still repaired.
        a.unresolved = Idle(Reason.ERROR, str(refusal))
    subject = a.record.subject
    # What may exist is looked for under the name it was given, whatever the manifest says now.
    name = kind.aws_name(a.target.fields) if a.target and not subject.started else subject.aws_name
    # After a move, only the uid ties its older revisions to it.
    moved = a.binding and a.record.declared.moved_from
    made_as = state.instance.pending_create and state.instance.pending_create.made_as
    mark = {**a.mark, **mark_of(settings.owner, made_as)} if made_as else a.mark
    wanted = declared(kind, a.target.fields) if a.target else {}
    a.probe = Probe(
        identifier=a.binding.identifier if a.binding and not observed else "",
        name=name,
        mark={key: value for key, value in mark.items() if key != UID_TAG or moved},
        paths=frozenset(
            wanted.keys() | state.instance.applied.fields if a.target or not a.record.leaving else ()
        ),
        memo=subject.memo,
        leaving=a.record.leaving,
        may_lag=a.graph.records.may_lag,
    )


def _set_target(deployment: Deployment, versions: Versions, tenants: "Tenants | None", a: Assessment) -> None:
    assert a.kind
    assert a.place
    kind, settings = a.kind, deployment.settings
    boundary = settings.boundary_in(a.place.account)
    if not boundary and tenants and a.record.is_tenant and not a.outgoing:
        boundary = tenants.boundary_for(a)
    if boundary and a.draft is not None and isinstance(kind, MakesPrincipals):
        # The draft guides repairs while an edit waits. One that names another boundary is refused below.
        with suppress(Terminal):
            a.draft = kind.bounded(a.draft, boundary)
    if a.fields is None:
        if a.draft is not None and a.binding and a.applied.secrecy:
            # A rotation is passed on while the edit waits. The edit may name a secret that is not there yet.
            with suppress(Failure), classified():
                a.draft, a.rotating = versions.pin(a.draft), versions.rotating(a.draft)
        return
    fields, tags = kind.split_tags(a.fields if a.outgoing else versions.pin(a.fields))
    a.rotating = versions.rotating(a.fields) if a.has_secrets and not a.outgoing else ()
    if boundary and isinstance(kind, MakesPrincipals):
        fields = kind.bounded(fields, boundary)
    defaults = _over(settings.default_tags, a.graph.providers.default_tags(a.place.provider))
    own = {**a.mark, **share_tag(a)}
    a.own_tags, tags = tags.keys(), {**_over(defaults, tags), **own} if kind.traits.marked else {}
    a.target = Target(kind.desired(fields), tags, replacing=a.beside_old_instance)


def _over(defaults: Tags, tags: Tags) -> Tags:
    """IAM refuses two keys that differ only in case."""
    taken = {key.lower() for key in tags}
    return {**{key: value for key, value in defaults.items() if key.lower() not in taken}, **tags}


def _named_by_user(a: Assessment) -> str | None:
    policy = a.record.manifest.policy
    return policy.observe or (None if a.record.state.may_exist else policy.adopt)


def _read(deployment: Deployment, aws: Aws, batch: Sequence[Assessment]) -> None:
    if (kind := batch[0].kind) is None:
        caller = aws.client("sts").get_caller_identity()
        for a in batch:
            assumed = caller["Arn"] if a.route and a.route.hops else None
            a.outputs = present(accountId=caller["Account"], assumedRoleArn=assumed)
        return
    for a, live in zip(batch, _find(aws, kind, batch), strict=True):
        if live:
            live = _without_secrets(deployment, aws, a, live)
            aliases = {
                name: dig(live.outputs, path) for name, path in a.record.manifest.meaning.aliases.items()
            }
            a.live, a.outputs = live, live.outputs | present(**aliases)


def _without_secrets(deployment: Deployment, aws: Aws, a: Assessment, live: Live) -> Live:
    assert a.kind
    if not a.has_secrets:
        return replace(live, outputs=storable_outputs(deployment, a, live))
    wanted = a.target.fields if a.target else a.kind.split_tags(a.record.manifest.native_spec)[0]
    values = SecretValues(deployment, aws, a, live, wanted)
    values.check()
    # Outputs go by the whole mask, since they may repeat a value that has been changed.
    live = masked(live, a.secrecy or a.applied.secrecy, wanted)
    return replace(live, fields=values.compared_fields(), outputs=storable_outputs(deployment, a, live))


def _find(aws: Aws, kind: Kind, batch: Sequence[Assessment]) -> list[Live | None]:
    probes = [a.probe for a in batch if a.probe]
    if probes[0].identifier:
        by_identifier = kind.read(aws, probes)
        return [by_identifier.get(probe.identifier) for probe in probes]
    if wanted := _named_by_user(batch[0]):
        found = [kind.lookup(aws, probe, wanted) for probe in probes]
        if all(found) or not any(a.target and a.record.manifest.policy.may_create for a in batch):
            return [live and replace(live, adopted_as=wanted) for live in found]
    # In a plan, a name may hold the id of something that is yet to be made. Nothing has such a name.
    possible = [probe for probe in probes if not holds_unknown(probe.name)]
    candidates = list(kind.find(aws, possible)) if possible else []
    return [pick(probe, _but_old_instances(a, candidates)) for a, probe in zip(batch, probes, strict=True)]


def _but_old_instances(a: Assessment, candidates: list[Live]) -> list[Live]:
    old = {each.identifier for each in a.record.state.old_instances()} if a.beside_old_instance else set()
    return [live for live in candidates if live.identifier not in old]

"""What keeps a tenant from other namespaces' resources and from konverge, in an account that they share."""

from collections.abc import Sequence
from dataclasses import replace

from konverge.aws.accounts import Reach
from konverge.lifecycle.decide import decide
from konverge.lifecycle.decisions import Create, Decision, Idle, Replace, Update
from konverge.lifecycle.ownership import is_hidden_from
from konverge.model.abilities import MakesPrincipals
from konverge.model.boundary import BOUNDARY_SUFFIX
from konverge.model.data import Json, digest, with_values
from konverge.model.errors import Terminal
from konverge.model.manifest import Key
from konverge.model.ownership import NAMESPACE_TAG, RESOURCE_TAG
from konverge.model.secret import REFERENCE
from konverge.model.state import Reason
from konverge.model.text import some
from konverge.model.unknown import holds_unknown
from konverge.observe.assessment import Assessment
from konverge.observe.tenants.borrowing import borrow, keep_borrowed, lenders_of
from konverge.observe.tenants.events import (
    RULE,
    how_to_narrow,
    matches_others_events,
    pattern_on_default_bus,
    wants_only_own_status,
)
from konverge.observe.tenants.mention import Mention
from konverge.observe.tenants.mentions import (
    is_ambiguous,
    itself,
    mentions_of,
    parents_of,
    properties_of,
    spellings_of,
    type_of,
)
from konverge.observe.tenants.namespace_tag import add_namespace_tag, check_trust, predates_tag
from konverge.observe.tenants.owners import Owners, is_deployments
from konverge.observe.tenants.policies import Policies
from konverge.observe.tenants.principals import (
    Principals,
    boundary_in,
    gives_policies,
    is_boundary_field,
    is_principal,
    may_widen,
)
from konverge.observe.tenants.sharing import default_boundary, is_shared
from konverge.references.sharing import is_foreign
from konverge.runtime.claims import claim_on
from konverge.runtime.deployment import Deployment

# These are named like a reference, and often hold half of a login.
_LOGIN_FIELDS = ("username", "clientid", "accesskeyid")


class Tenants:
    """Checks tenants' resources in one account and region. Each check raises `Terminal` to refuse."""

    def __init__(self, deployment: Deployment, aws: Reach) -> None:
        self._settings, self._aws, self._owners = deployment.settings, aws, Owners(deployment, aws)
        self._shared: dict[str, bool] = {}

    def boundary_for(self, a: Assessment) -> str:
        """The boundary to aim at. It could break a role from before it applied, so such a role gets none."""
        assert a.kind
        boundary = self._boundary(a) if is_principal(a.kind) else ""
        return "" if boundary and _predates_boundary(a) and not _bounds_all(a) else boundary

    def claimant(self, a: Assessment, claim: str) -> Key | None:
        return self._owners.holders(a, [claim], quiet=False).get(claim)

    def check(self, a: Assessment) -> None:
        """Call it once the resource has been read. Letting go of a resource is never refused."""
        if a.record.leaving or a.outgoing:
            return
        if a.record.manifest.policy.observe:
            self._check_observed(a)
            return
        keep_borrowed(a)
        try:
            self._check_managed(a)
        except Terminal as refusal:
            if not (a.target and a.live and (a.binding or (a.record.instance.pending_create and a.is_ours))):
                raise
            # The edit waits. Drift is still repaired, unless what was last applied is refused too.
            a.target, a.unresolved = None, Idle(Reason.ERROR, str(refusal))
            self._check_managed(a)

    def _check_observed(self, a: Assessment) -> None:
        assert a.kind
        assert a.place
        if not (live := a.live) or is_hidden_from(a.record, live):
            return
        quiet = self._is_quiet(a)
        if RESOURCE_TAG not in live.tags:
            claims = {claim_on(a.place, a.kind, name) for name in spellings_of(a.kind, live)}
            for holder in self._owners.holders(a, claims, quiet=quiet).values():
                a.live = replace(live, tags={**live.tags, RESOURCE_TAG: holder})
                if is_hidden_from(a.record, a.live):
                    return
        mentions = [itself(a.kind, live.identifier), *parents_of(a.kind, live)]
        observed = a.record.manifest.policy.observe or ""
        # The message quotes the tenant's own words, since what AWS returned is not the tenant's to see.
        if self._foreign(a, [each._replace(text=observed) for each in mentions], read=not quiet):
            raise Terminal(f"{observed} belongs to another namespace. Refer to it if it is shared")

    def _check_managed(self, a: Assessment) -> None:
        assert a.kind
        self._find_again_unbounded(a)
        if is_principal(a.kind) and self._boundary(a):
            add_namespace_tag(a)
        decision = decide(a.situation())
        if _follows_its_create(a, decision):
            return
        writes = isinstance(decision, Create | Update | Replace)
        # A repair may send what was last applied, and not what the manifest says now.
        sent = decision.target.fields if isinstance(decision, Update) and decision.partial else {}
        if not (a.target or sent):
            return
        fields = a.fields if a.target and a.fields is not None else sent
        at_home = {it: value for it, value in a.resolved.items() if not is_foreign(a.record, it.key)}
        named = (each for it in (fields, sent) for each in mentions_of(a.kind, it, at_home))
        mentions = [each for each in dict.fromkeys(named) if not holds_unknown(each.text)]
        is_new = not a.binding or (not _is_settled(a) and bool(_new_among(a, mentions)))
        adopted = a.live if a.is_ours and not a.binding else None
        own = (a.probe and a.probe.name, adopted and adopted.identifier)
        self._check_deployment(a, [itself(a.kind, name) for name in own if name])
        parents = parents_of(a.kind, adopted) if adopted else []
        # A parent that the spec does not name is not the tenant's to see.
        unnamed = [each._replace(text="It") for each in parents if each not in mentions]
        for mention, holders in self._foreign(a, [*mentions, *unnamed], writes or is_new).items():
            borrow(a, mention, holders)
        if not (boundary := self._boundary(a)):
            return
        if is_change := is_new or (writes and not _is_repair(a, decision)):
            _check_verifiable(mentions)
            self._check_principals(a, boundary, fields, [*mentions, *parents])
            _keep_bounded(a, boundary, decision)
        if is_principal(a.kind) and a.live and boundary_in(a.live.fields) != boundary:
            a.notices.append(_lacks_boundary(a, boundary))
        elif is_principal(a.kind) and boundary.endswith(BOUNDARY_SUFFIX) and predates_tag(a):
            a.notices.append(_lacks_tag(a))
        if is_principal(a.kind) or gives_policies(a.kind):
            Policies(a, self._owners, quiet=self._is_quiet(a)).check(fields, decision, refuses=is_change)
        if type_of(a.kind) == RULE:
            self._check_rule(a, properties_of(a.kind, fields), refuses=is_change)

    def _check_rule(self, a: Assessment, properties: Json, *, refuses: bool) -> None:
        assert a.place
        is_home = (a.place.account, a.place.region) == (self._settings.account, self._settings.region)
        namespace, pattern = a.record.key.namespace, pattern_on_default_bus(properties)
        if is_home and matches_others_events(properties, namespace):
            if refuses:
                raise Terminal(how_to_narrow(namespace))
            a.notices.append(how_to_narrow(namespace))
        elif pattern is not None and not wants_only_own_status(pattern, namespace):
            Policies(a, self._owners, quiet=self._is_quiet(a)).check_pattern(pattern, refuses=refuses)

    def _find_again_unbounded(self, a: Assessment) -> None:
        """After a loss of the state table, only AWS tells that a role is from before the boundary applied."""
        assert a.kind
        assert a.place
        live, forced = a.live, self._settings.boundary_in(a.place.account)
        is_new_principal = is_principal(a.kind) and a.applied.is_blank
        if forced or not (is_new_principal and a.target and a.fields) or _bounds_all(a):
            return
        is_marked = live and a.is_ours and RESOURCE_TAG in live.tags
        if live and is_marked and not any(map(boundary_in, (live.fields, properties_of(a.kind, a.fields)))):
            kept = {name: value for name, value in a.target.fields.items() if not is_boundary_field(name)}
            a.target = replace(a.target, fields=kept)

    def _foreign(self, a: Assessment, mentions: Sequence[Mention], read: bool) -> dict[Mention, set[Key]]:
        """Those that name other namespaces' resources, with the manifests of those.

        With `read`, AWS is asked for marks too. Those outlast the state table, and claims do not.
        """
        assert a.place
        self._check_deployment(a, mentions)
        # AWS itself guards another account's resources.
        here = [each for each in mentions if each.account in ("", a.place.account) and not each.declared]
        quiet, namespace = self._is_quiet(a) and not read, a.record.key.namespace
        found = dict(self._owners.claimed_by_others(a, here, quiet=quiet))
        for each in here:
            if each not in found:
                marked = self._owners.marked_by_others(each, namespace) if read else set()
                found[each] = marked or lenders_of(a, each)
        return {mention: holders for mention, holders in found.items() if holders}

    def _check_deployment(self, a: Assessment, mentions: Sequence[Mention]) -> None:
        assert a.place
        for mention in mentions:
            if is_deployments(self._settings, a.place, mention):
                raise Terminal(f"{mention.text} belongs to konverge itself. Refer to one of your own")

    def _check_principals(
        self, a: Assessment, boundary: str, fields: Json, mentions: Sequence[Mention]
    ) -> None:
        assert a.kind
        assert a.place
        principals = Principals(self._aws, boundary, self._settings.enables)
        principals.check_declaration(a.kind, fields, a.record.manifest.policy.ignore)
        check_trust(
            properties_of(a.kind, fields), a.live.fields if a.live and RESOURCE_TAG in a.live.tags else {}
        )
        if a.live and a.is_ours:
            # One that carries our mark is found again after the state table was lost, and is not adopted.
            if not a.binding and RESOURCE_TAG not in a.live.tags:
                principals.check_adoption(a.kind, a.live)
            principals.check_holders(a.kind, a.live)
        here = [each for each in mentions if each.account in ("", a.place.account)]
        # A role that was passed before the boundary applied can still be passed, and is given no policy.
        principals.check_use(here if gives_policies(a.kind) else _new_among(a, here))

    def _boundary(self, a: Assessment) -> str:
        """Empty for a tenant that has the account to itself."""
        assert a.place
        namespace, account = a.record.key.namespace, a.place.account
        if namespace not in self._shared:
            self._shared[namespace] = is_shared(a.graph.providers, account, namespace)
        if not self._shared[namespace]:
            return ""
        return self._settings.boundary_in(account) or default_boundary(self._settings, a.place)

    def _is_quiet(self, a: Assessment) -> bool:
        """Whether this is a drift check of a resource that is in step."""
        return self._owners.read_only and _is_settled(a)


def _is_settled(a: Assessment) -> bool:
    state = a.record.state
    return state.status.reason is Reason.SYNCED and state.status.generation == a.record.declared.generation


def _follows_its_create(a: Assessment, decision: Decision) -> bool:
    """That was checked when it was sent, and has to be followed to its end. An edit made since was not."""
    if not (intent := a.record.instance.pending_create):
        return False
    if a.is_ours and a.target and intent.spec_hash == digest(a.target.fields):
        return True
    return intent.fields is not None and not isinstance(decision, Update | Replace)


def _new_among(a: Assessment, mentions: Sequence[Mention]) -> list[Mention]:
    """Those that the resource does not yet have in that field. The same text elsewhere proves nothing."""
    assert a.kind
    instances = (a.record.subject, *a.record.state.old_instances())
    models = [with_values({}, each.applied.fields) for each in instances]
    if a.live and (a.binding is None or a.applied.is_blank) and a.is_ours and RESOURCE_TAG in a.live.tags:
        # It is found again after a loss of the state table.
        models.append(a.live.fields)
    held = {(each.field, each.text) for model in models for each in mentions_of(a.kind, model, {})}
    return [each for each in mentions if (each.field, each.text) not in held]


def _is_repair(a: Assessment, decision: Decision) -> bool:
    """Whether it only puts back what was applied. An edit that ends `konverge/ignore` would look the same."""
    is_unedited = a.record.status.confirmed == a.record.declared.generation
    return (
        is_unedited and isinstance(decision, Update) and decision.delta.changes.keys() <= {*decision.drifted}
    )


def _predates_boundary(a: Assessment) -> bool:
    """It was confirmed without the boundary: by an earlier release, or before the account was shared."""
    state = a.record.state
    given = (value for path, value in state.instance.applied.fields.items() if is_boundary_field(path))
    is_bounded = any(it is None or it.endswith(BOUNDARY_SUFFIX) for it in given)
    return bool(a.binding and state.instance.synced_at) and not is_bounded


def _bounds_all(a: Assessment) -> bool:
    return bool(a.place and a.graph.providers.bounds_existing_roles(a.place.provider))


def _lacks_boundary(a: Assessment, boundary: str) -> str:
    assert a.place
    return (
        "Its account is shared and it lacks the tenants' boundary, so it may reach konverge and IAM. "
        f"Set its permissionsBoundary to {boundary}, or have an admin set boundExistingRoles in "
        f"AWSProvider/{a.place.provider}"
    )


def _lacks_tag(a: Assessment) -> str:
    assert a.place
    return (
        f"It lacks the tag {NAMESPACE_TAG}, so it may pull other namespaces' images and write to their logs. "
        f"Have an admin set boundExistingRoles in AWSProvider/{a.place.provider}"
    )


def _keep_bounded(a: Assessment, boundary: str, decision: Decision) -> None:
    """A new role gets the boundary. One that lacks it keeps working, and cannot be given more."""
    assert a.kind
    if not (is_principal(a.kind) and isinstance(a.kind, MakesPrincipals)):
        return
    if a.target and (not a.live or isinstance(decision, Replace) or boundary_in(a.live.fields) == boundary):
        a.target = replace(a.target, fields=a.kind.bounded(a.target.fields, boundary))
        add_namespace_tag(a)
    elif isinstance(decision, Update) and a.live and boundary_in(a.live.fields) != boundary:
        is_adding = any(
            is_boundary_field(it.path) and it.new == boundary for it in decision.delta.changes.values()
        )
        if not is_adding and (widening := sorted(filter(may_widen, decision.delta.changes))):
            raise Terminal(
                f"It was made without the permissions boundary, so {some(widening)} cannot be changed. "
                f"Set its permissionsBoundary to {boundary} first: see docs/security.md for what that denies"
            )


def _check_verifiable(mentions: Sequence[Mention]) -> None:
    """Refuse a name whose owner cannot be found. A secret's value is not known until the write."""
    for mention in mentions:
        if is_ambiguous(mention):
            raise Terminal(f"A tenant that shares an account must give an id in place of {mention.field}")
        if REFERENCE.search(mention.text) and not mention.field.lower().endswith(_LOGIN_FIELDS):
            raise Terminal(f"A tenant cannot name a resource by a secret. Write the value of {mention.field}")

"""Until their own file arrives, instances have the new blueprint and their old inputs."""

from collections.abc import Mapping

from konverge.aws.errors import ignoring
from konverge.client.errors import Error
from konverge.client.files.expanding import manifests_of
from konverge.client.files.upload import UploadSet
from konverge.client.grants import DENIED
from konverge.client.operations.plan import planning
from konverge.client.remote import Remote
from konverge.client.scope import visible_state
from konverge.model.manifest import CLUSTER, Key, Manifest
from konverge.plan.changes import FAILURES, PlannedChange


def check_interim(remote: Remote, uploads: UploadSet) -> None:
    """Refuses an apply that could replace a member meanwhile, with no approval and in no plan."""
    at_risk = {
        key: record.manifest
        for key, record in uploads.records.items()
        if record.manifest.meaning.member_of and record.manifest.policy.may_replace and record.state.may_exist
    }
    if not (at_risk and (interim := _interim(uploads))):
        return
    final = {upload.source: upload.manifests for upload in uploads.uploads}
    wanted = {key: each for manifests in final.values() for key, each in manifests.items()}
    suspects = {
        key
        for manifests in interim.values()
        for key, each in manifests.items()
        if key in at_risk and _strays(each, at_risk[key], wanted.get(key))
    }
    # With no grant to plan, any value that nobody asked for is taken to need a replacement.
    with ignoring(*DENIED):
        if suspects:
            meanwhile = _planned(remote, uploads, final | interim)
            suspects &= {each.key for each in meanwhile if each.denied or _replaces_unasked(each)}
        if suspects:
            suspects -= {each.key for each in _planned(remote, uploads, final) if _replaces_unasked(each)}
    if suspects:
        raise Error(
            "a blueprint and its instances change in different files, so nothing was uploaded",
            "Declare the edit as a new version of the blueprint, and change the instances' apiVersion.",
            (f"{key.label} could be replaced between the two uploads" for key in sorted(suspects)),
        )


def _interim(uploads: UploadSet) -> dict[str, dict[Key, Manifest]]:
    """What each edited source would declare if only the other files' blueprints had arrived."""
    edited = [upload for upload in uploads.uploads if not upload.unchanged]
    changed = uploads.changed()
    first = {
        u.source: u.manifests for u in edited if any(k.namespace == CLUSTER for k in changed & {*u.manifests})
    }
    return {
        upload.source: manifests_of(documents)
        for upload in edited
        if (others := {source: each for source, each in first.items() if source != upload.source})
        and (documents := uploads.now.blueprints.as_stored(upload.source, others))
    }


def _strays(interim: Manifest, old: Manifest, new: Manifest | None) -> bool:
    """Whether a field has a value that it neither has now, nor is to get with leave to replace."""
    ends = [old.spec, new.spec] if new and new.policy.may_replace else [old.spec]
    return any(
        all(interim.spec.get(name) != end.get(name) for end in ends) for name in interim.spec | old.spec
    )


def _planned(
    remote: Remote, uploads: UploadSet, sources: Mapping[str, dict[Key, Manifest]]
) -> list[PlannedChange]:
    with planning(remote, uploads.now, visible_state(remote, uploads)) as planner:
        return list(planner.plan(sources, uploads.bystanders, doubts={}))


def _replaces_unasked(planned: PlannedChange) -> bool:
    """A replacement that ends in a wait has begun by then."""
    return bool(planned.succession) and planned.action not in FAILURES and not planned.approval

"""The doubts that ingest will have of an apply's removals, because of versions that never took effect."""

from konverge.aws.errors import ignoring
from konverge.client.files.upload import UploadSet
from konverge.client.grants import DENIED
from konverge.client.remote import Remote


def doubts_of(remote: Remote, uploads: UploadSet) -> dict[str, str]:
    """By source."""
    # A valid version that is about to be ingested leaves no doubt of the earlier ones.
    dropping = set(uploads.dropped.values()) & uploads.now.ingested.keys() - uploads.now.fresh.keys()
    if not dropping:
        return {}
    # Imported here because the engine would slow every other method down.
    from konverge.ingest.doubts import doubt_of
    from konverge.runtime.messages import Changed

    deployment, doubts = remote.engine(), {}
    for upload in (each for each in uploads.uploads if each.source in dropping):
        source, hint = uploads.now.ingested[upload.source], Changed(name=upload.source, expired=False)
        if uploads.now.tenant:
            # A tenant may not read a blueprint's versions, and an admin's -n has to give the same plan.
            source = source.having(blueprints={})
        with ignoring(*DENIED):
            if doubt := doubt_of(deployment, source, hint, None, upload.lost, uploads.records):
                doubts[upload.source] = doubt
    return doubts

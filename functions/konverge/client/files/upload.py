"""What an apply would write to the bucket, what that would drop, and in which order it is safe to do."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from konverge.client.errors import Error
from konverge.client.files.declarations import FROM_FILE, Declarations
from konverge.client.files.editing import rewritten
from konverge.client.files.expanding import manifests_of
from konverge.client.files.inputs import InvalidManifests
from konverge.client.files.placement import File, Inputs, Placement
from konverge.client.files.repositories import Repositories
from konverge.client.formats import count
from konverge.client.remote import in_parallel
from konverge.client.status.waiting import Patience
from konverge.lifecycle.moves import renamed_away
from konverge.model.data import grouped
from konverge.model.manifest import CLUSTER, Key, Manifest
from konverge.model.record import Record
from konverge.model.renames import former_keys
from konverge.model.source import Problem
from konverge.store.bucket import version_of


@dataclass(eq=False)
class Upload:
    source: str
    file: File | None
    """None if the file is gone, and its object is to go too. With `unchanged`, it is only expanded anew."""
    manifests: dict[Key, Manifest] = field(default_factory=dict)
    lost: list[Key] = field(default_factory=list)
    """The keys that the object declares now, and will not declare after this upload."""
    unchanged: bool = False
    interim: bool = False
    """Whether it still has the documents that are moving out. The real file follows once they arrive."""


@dataclass
class Stage:
    uploads: list[Upload]
    must_be_ingested: bool = False
    """Whether the deployment has to read these uploads before the next stage begins."""


class UploadSet:
    def __init__(
        self,
        inputs: Inputs,
        placement: Placement,
        now: Declarations,
        fetch: Callable[[list[Key]], dict[Key, Record]],
    ) -> None:
        self.now, self.repositories = now, Repositories(placement, now)
        placed = placement.place(inputs, now.versions)
        by_file = {file.name: Upload(source, file) for source, file in placed.items()}
        for document in inputs.parsed.documents:
            by_file[document.file].manifests[document.manifest.key] = document.manifest
        gone = [Upload(source, None) for source in self._gone(inputs, placement) if source not in placed]
        self.uploads = [*by_file.values(), *gone]
        for upload, unchanged in zip(self.uploads, in_parallel(self._unchanged, self.uploads), strict=True):
            upload.unchanged = unchanged
        self.problems: list[Problem] = []
        """The warnings that only the deployment's blueprints could show."""
        self.bystanders: set[Key] = set()
        """In the sources that are only expanded anew, the resources that this leaves as they are."""
        self._expand(inputs, fetch)
        self.by_source = {upload.source: upload.manifests for upload in self.uploads}
        for upload in self.uploads:
            upload.lost = [key for key in now.keys_in(upload.source) if key not in upload.manifests]
        self.homes = {k: u.source for u in self.uploads for k in u.manifests if k not in self.bystanders}
        self.dropped = {key: u.source for u in self.uploads for key in u.lost if key not in self.homes}
        self.records = fetch([*self.homes, *self.dropped])
        new = (Record.of(each, u.source) for u in self.uploads for each in u.manifests.values())
        self.renamed = renamed_away(self.dropped, new, self.records)
        """Those of `dropped` that another manifest takes over. They need no --prune."""
        if held := [f"{key.label} is declared by {source}" for key, source in self._held_elsewhere()]:
            raise Error(
                "another source holds what these manifests declare, so nothing was uploaded",
                "Use another name or namespace. To move a document, apply a folder with both its files.",
                held,
            )

    def _expand(self, inputs: Inputs, fetch: Callable[[list[Key]], dict[Key, Record]]) -> None:
        """Adds members, and an unchanged upload for each other source whose instances would change."""
        sources = {upload.file.name: upload.source for upload in self.uploads if upload.file}
        documents = grouped((sources[document.file], document) for document in inputs.parsed.documents)
        written = {upload.source: documents[upload.source] for upload in self.uploads}
        edited = [upload for upload in self.uploads if not upload.unchanged]
        new = {key: each for u in edited for key, each in u.manifests.items() if key.namespace == CLUSTER}
        keys = [key for u in edited for key in self.now.keys_in(u.source) if key.namespace == CLUSTER]
        old = {key: record.manifest for key, record in fetch(keys).items()}
        changed = [each for key, each in (*old.items(), *new.items()) if old.get(key) != new.get(key)]
        expanded, touched, self.problems = self.now.blueprints.after_upload(
            written, self.now.fresh_documents, changed
        )
        if errors := [str(problem) for problem in self.problems if problem.severity == "error"]:
            message = f"the manifests have {count(len(errors), 'error')}, so nothing was changed"
            raise InvalidManifests(message, self.problems, errors)
        for upload in self.uploads:
            upload.manifests = manifests_of(expanded[upload.source])
        records = fetch([document.manifest.key for documents in touched.values() for document in documents])
        for source, theirs in touched.items():
            upload = Upload(source, None, manifests_of(theirs), unchanged=True)
            declared = {k for k, each in upload.manifests.items() if _declares(source, each, records.get(k))}
            if declared != {*upload.manifests, *self.now.keys_in(source)}:
                self.uploads.append(upload)
                self.bystanders |= declared.difference(*map(manifests_of, expanded.values()))

    def await_expansion(self, patience: Patience) -> None:
        """For after the uploads are ingested. A source is read again if its blueprint came later."""
        having = (u.source for u in self.uploads if any(m.meaning.expansion for m in u.manifests.values()))
        self.now.blueprints.await_expansion(list(having), patience)

    def _held_elsewhere(self) -> Iterator[tuple[Key, str]]:
        files = {upload.source for upload in self.uploads if upload.file}
        for key, home in ((key, home) for key, home in self.homes.items() if home in files):
            sources, record = self.now.sources_of(key), self.records.get(key)
            # The first source keeps an identity, so a later copy elsewhere does not lock its holder out.
            if not (record and record.declared.current.source == home and home in sources):
                yield from ((key, source) for source in sources if source not in self.by_source)

    def edited_sources(self) -> list[str]:
        return [upload.source for upload in self.uploads if not upload.unchanged]

    def join_repositories(self) -> None:
        """Has unchanged files sent again to gain our digest, so that --project is needed only once."""
        unchanged = [upload for upload in self.uploads if upload.file and upload.unchanged]
        joining = in_parallel(self.repositories.joins, [upload.source for upload in unchanged])
        for upload, joins in zip(unchanged, joining, strict=True):
            upload.unchanged = not joins

    def changed(self) -> set[Key]:
        return {key for upload in self.uploads for key in _changed(upload, self.records)} - self.bystanders

    def stages(self) -> list[Stage]:
        """Providers and namespaces go first, or resources could start in the wrong account."""
        files = (upload for upload in self.uploads if upload.file)
        cluster_scoped = [u for u in files if any(k.namespace == CLUSTER for k in _changed(u, self.records))]
        pure = [u for u in cluster_scoped if all(key.namespace == CLUSTER for key in u.manifests)]
        # A document that moves out of those files is uploaded before them, if its resource exists.
        leaving = {key for upload in cluster_scoped for key in upload.lost}
        rest = [u for u in self.uploads if u not in cluster_scoped and not u.unchanged]
        new_homes = [u for u in rest if not u.lost and leaving & u.manifests.keys() and self._all_placed(u)]
        stages = [
            Stage(new_homes),
            Stage(pure, must_be_ingested=True),
            Stage([u for u in cluster_scoped if u not in pure], must_be_ingested=True),
            *map(Stage, _additions_first([u for u in rest if u.file and u not in new_homes])),
            Stage([u for u in rest if not u.file]),
        ]
        return self._with_no_gap([stage for stage in stages if stage.uploads])

    def _with_no_gap(self, stages: Sequence[Stage]) -> list[Stage]:
        """Keeps each moving document in some object throughout, so that an interruption deletes nothing."""
        there = {upload.source for upload in self.uploads if upload.unchanged}
        postponed = []
        for stage in stages:
            for index, upload in enumerate(stage.uploads):
                moving = [key for key in upload.lost if key in self.homes and self.homes[key] not in there]
                if moving and (file := upload.file):
                    kept = filter(None, (self.now.manifest(upload.source, k, self.records) for k in moving))
                    data = rewritten(upload.source, [*upload.manifests.values(), *kept])
                    stage.uploads[index] = replace(upload, file=replace(file, data=data), interim=True)
                    postponed.append(upload)
            there.update(upload.source for upload in stage.uploads)
        return [*stages, Stage(postponed)] if postponed else list(stages)

    def _gone(self, inputs: Inputs, placement: Placement) -> list[str]:
        missing = {
            source: None
            for folder in inputs.folders
            for key in [placement.folder_key(folder, self.now.versions)]
            for source in self.now.versions
            if source.startswith(key) and not (folder / source.removeprefix(key)).is_file()
        }
        origins = in_parallel(self.now.origin, missing)
        return [source for source, origin in zip(missing, origins, strict=True) if origin == FROM_FILE]

    def _unchanged(self, upload: Upload) -> bool:
        version, ingested = self.now.versions.get(upload.source), self.now.ingested.get(upload.source)
        # What was rejected is sent again, since the deployment may have been upgraded.
        if not upload.file or not version or (ingested and not ingested.valid):
            return False
        # Most ETags are the MD5 of the content, which saves reading it.
        return version == version_of(data := upload.file.data) or self.now.content(upload.source).data == data

    def _all_placed(self, upload: Upload) -> bool:
        return all(key in self.records and self.records[key].state.may_exist for key in upload.manifests)


def _declares(source: str, manifest: Manifest, record: Record | None) -> bool:
    declarations = (record.declared.current, *record.declared.rivals) if record else ()
    same = any(each.source == source and each.manifest == manifest for each in declarations)
    return same and not (record and record.declared.removal)


def _changed(upload: Upload, records: Mapping[Key, Record]) -> list[Key]:
    return [
        key for key, new in upload.manifests.items() if key not in records or records[key].manifest != new
    ]


def _additions_first(uploads: Sequence[Upload]) -> Iterator[list[Upload]]:
    """A document reaches its new file before it leaves the old, except in a swap."""
    if only_adding := [upload for upload in uploads if not upload.lost]:
        yield only_adding
    rest = [upload for upload in uploads if upload.lost]
    while rest:
        arriving = {key for upload in rest for key in upload.manifests}
        arriving |= {k for u in rest for m in u.manifests.values() for k in former_keys(m) if k not in u.lost}
        free = [upload for upload in rest if arriving.isdisjoint(upload.lost)] or rest
        yield free
        rest = [upload for upload in rest if upload not in free]

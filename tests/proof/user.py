"""Somebody who edits files and answers requests for approval, and remembers what they have asked for."""

import json
import time
from collections import Counter, defaultdict
from itertools import count
from uuid import uuid4

from konverge.model.layout import REQUESTS, status_key
from konverge.model.manifest import CLUSTER, Key
from konverge.model.request import request_key
from tests.proof.census import census
from tests.proof.parts import PARTS, SHAPES, Edition, with_contents
from tests.support.manifests import DISPOSABLE, manifest


class User:
    def __init__(self, lab, trusting):
        self.trusting = trusting
        """Their manifests allow replacement, and call everything disposable."""
        self.editions = defaultdict(Edition)
        self.names = defaultdict(lambda: "it")
        """The manifests' names, by kind."""
        self.files = {}
        """The kinds in each."""
        self.spoiled = set()
        self.obstacles = {}
        """By kind, what keeps its manifest from being applied: `unresolved`, `refused` or `held`."""
        self.adopting = {}
        """By kind, what its manifest adopts."""
        self.disposable = set()
        """The kinds that were once adopted, and would be abandoned unless their manifests said otherwise."""
        self.losses_seen = set()
        """The ids of the requests to approve a loss of data that they have answered."""
        self.versions = {}
        self.ever_paused = []
        self.around_upload = lambda: None
        self._lab, self._s3, self._uploads = lab, lab.cloud.client("s3"), count()
        self.start_afresh()

    def start_afresh(self):
        """All is done that was asked for, so no earlier wish can excuse a deletion."""
        self.reshaped, self.approved, self.deleted = Counter(), set(), defaultdict(set)
        self.approved_names, self.accepted_losses = set(), []
        self._first_removed, self._last_undeclared = {}, {}

    @property
    def declared(self):
        return {kind for kinds in self.files.values() for kind in kinds}

    def is_disposable(self, kind):
        return self.trusting or kind in self.disposable

    def was_removed(self, kind, for_seconds=0):
        """Events may be lost, so konverge cannot be expected to see that it was back for a while."""
        last = self._last_undeclared.get(kind, 0) if kind in self.declared else time.time()
        return kind in self._first_removed and last - self._first_removed[kind] >= for_seconds

    def saw_it_back(self, kind):
        """konverge knows that it is declared, so no earlier removal can excuse a deletion."""
        self._first_removed.pop(kind, None)

    # Files

    def write(self, file, kinds):
        """With no kinds, the file is deleted."""
        self.around_upload()
        before = self.declared
        self.files[file] = list(dict.fromkeys(kinds))
        for kind in before - self.declared:
            self._first_removed.setdefault(kind, time.time())
        self._last_undeclared |= dict.fromkeys(self.declared - before, time.time())
        where = {"Bucket": self._lab.bucket, "Key": _key(file)}
        if kinds:
            self.versions[file] = self._s3.put_object(Body=self._text(file), **where)["ETag"].strip('"')
        else:
            self._s3.delete_object(**where)
            self.versions[file] = None
            self.spoiled.discard(file)
        self.around_upload()

    def edit(self, kinds, reshape=False):
        for kind in kinds:
            shape, setting = self.editions[kind]
            self.editions[kind] = (
                Edition((shape + 1) % SHAPES, setting) if reshape else Edition(shape, setting + 1)
            )
            self.reshaped.update(with_contents([kind]) if reshape else ())
        self.rewrite(kinds)

    def rewrite(self, kinds):
        for file, held in list(self.files.items()):
            if set(held) & set(kinds):
                self.write(file, held)

    def _text(self, file):
        documents = [
            manifest(
                kind,
                self.names[kind],
                annotations=self._annotations(kind),
                **PARTS[kind].spec_of(self.editions[kind], self.names.__getitem__, self.obstacles.get(kind)),
            )
            for kind in reversed(self.files[file])
        ]
        if file in self.spoiled:
            documents[0]["spce"] = documents[0].pop("spec")
        # The number gives each upload a version of its own.
        return f"# {next(self._uploads)}\n" + "\n---\n".join(map(json.dumps, documents))

    def _annotations(self, kind):
        return (
            ({"konverge/replace": "allow"} if self.trusting else {})
            | (DISPOSABLE if self.is_disposable(kind) else {})
            | ({"konverge/adopt": self.adopting[kind]} if kind in self.adopting else {})
        )

    # Status and requests

    def reports(self):
        found = {file: self._read(status_key(_key(file))) for file in self.files}
        return {file: report for file, report in found.items() if report}

    def resources(self):
        return [resource for report in self.reports().values() for resource in report["resources"]]

    def shown(self, kind):
        wanted = (kind, self.names[kind])
        return next((it for it in self.resources() if (it["kind"], it["metadata"]["name"]) == wanted), None)

    def approve(self):
        """Whatever is waiting, except a create of what AWS has already. Returns whether anything was."""
        waiting = {
            key_of(it): it
            for it in self.resources()
            if ready_condition(it)["reason"] == "ApprovalRequired"
            and "approval" in it["status"]
            and not (asks_to_create(it) and census(self._lab.cloud, it["kind"]))
        }
        by_namespace = defaultdict(list)
        for key, it in waiting.items():
            change = it["status"]["approval"]
            by_namespace[key.namespace].append(subject(it) | {"change": change})
            # They consent to what they are shown: a create or a shorter retention excuses no deletion.
            if asks_to_create(it):
                continue
            if "would lose data" not in ready_condition(it)["message"]:
                self.approved.add(it["kind"])
                self.approved_names.add(it["metadata"]["name"])
            else:
                self.accepted_losses += [change] if change not in self.accepted_losses else []
                self.losses_seen.add(change)
        for namespace, approvals in by_namespace.items():
            self.ask("approve", namespace, approvals=approvals)
        return bool(waiting)

    def ask(self, verb, namespace="default", **body):
        key = request_key(namespace, verb, uuid4().hex)
        self._s3.put_object(Bucket=self._lab.bucket, Key=key, Body=json.dumps(body))
        self.ever_paused += body["resources"] if verb == "pause" else []
        return key

    def all_answered(self):
        return not self._s3.list_objects_v2(Bucket=self._lab.bucket, Prefix=REQUESTS)["KeyCount"]

    def answer_to(self, request):
        return self._read(status_key(request))

    def _read(self, key):
        try:
            return json.load(self._s3.get_object(Bucket=self._lab.bucket, Key=key)["Body"])
        except self._s3.exceptions.NoSuchKey:
            return None


def _key(file):
    return f"manifests/{file}.yaml"


def file_of(report):
    return report["source"].removeprefix("manifests/").removesuffix(".yaml")


def key_of(resource):
    metadata = resource["metadata"]
    group = resource["apiVersion"].partition("/")[0]
    return Key.of(metadata.get("namespace", CLUSTER), resource["kind"], metadata["name"], group)


def subject(resource):
    return {"key": key_of(resource), "uid": resource["metadata"]["uid"]}


def condition(resource, name):
    """Empty if it has none, as a file's copy of what another file holds has no `Drifted`."""
    return next((it for it in resource["status"]["conditions"] if it["type"] == name), {})


def asks_to_create(resource):
    """konverge cannot tell whether it made one before the state table was lost."""
    ready = ready_condition(resource)
    return ready["reason"] == "ApprovalRequired" and "konverge can create an empty one" in ready["message"]


def ready_condition(resource):
    return condition(resource, "Ready")

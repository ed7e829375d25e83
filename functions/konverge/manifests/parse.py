"""From the bytes of a source to its manifests and problems. `validate` and ingest both come through here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, TypeAlias

from konverge.kinds.registry import kind_of
from konverge.manifests import envelope, limits
from konverge.manifests.aws_templates import note_templates
from konverge.manifests.faults import Invalid
from konverge.manifests.manifest import read_manifest
from konverge.manifests.sharing import missing_shares
from konverge.manifests.yaml_tree import Blank, Unreadable, line_of, parts
from konverge.model.blueprint import Blueprint
from konverge.model.data import Json, Location, dig, spell
from konverge.model.delta import shown
from konverge.model.manifest import DEFAULT_NAMESPACE, Key, Manifest
from konverge.model.provider import Provider
from konverge.model.record import Record
from konverge.model.source import Problem, has_errors
from konverge.references.cycles import a_cycle, explain_cycle
from konverge.references.graph import ordering
from konverge.references.providers import cycle_from
from konverge.references.records import Records
from konverge.references.resolve import resolve

Severity: TypeAlias = Literal["error", "warning", "note"]
MAX_SOURCE_BYTES = 10 * 2**20
_MAX_TEXT = 2000
_MAX_TO_SELECT = 50


@dataclass(frozen=True)
class Document:
    manifest: Manifest
    file: str
    line: int
    tree: Any = field(default=None, compare=False, repr=False)
    """Kept for a blueprint or an instance, whose errors are found later and need their lines."""

    def error(self, path: str, message: str, suggestion: str) -> Problem:
        return problem("error", self.file, self.line, path, message, suggestion)

    def warning(self, path: str, message: str, suggestion: str) -> Problem:
        return problem("warning", self.file, self.line, path, message, suggestion)


def problem(severity: Severity, file: str, line: int, path: str, message: str, suggestion: str) -> Problem:
    return Problem(severity=severity, file=file, line=line, path=path, message=message, suggestion=suggestion)


@dataclass
class Parsed:
    documents: list[Document] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def valid(self) -> bool:
        return not has_errors(self.problems)


def parse(
    files: Sequence[tuple[str, bytes]], tenant: str | None = None, namespace: str | None = None
) -> Parsed:
    """Pairs of name and content, checked alone and together.

    `tenant` confines them to one namespace. `namespace` is for documents that name none.
    """
    parsed = Parsed()
    for name, data in files:
        _File(name, tenant, namespace or tenant or DEFAULT_NAMESPACE, parsed).read(data)
    parsed.problems += islice(repeated_identities(parsed.documents), limits.MAX_ERRORS)
    parsed.problems += _provider_cycle(parsed.documents)
    parsed.problems += reference_cycle(parsed.documents)
    parsed.problems += islice(_missing_shares(parsed.documents), limits.MAX_REMARKS)
    return parsed


@dataclass
class _File:
    name: str
    tenant: str | None
    namespace: str
    parsed: Parsed
    count: int = 0
    values: int = 0
    reported: Counter[str] = field(default_factory=Counter)

    def read(self, data: bytes) -> None:
        try:
            if len(data) > MAX_SOURCE_BYTES:
                raise Unreadable(1, f"larger than {MAX_SOURCE_BYTES // 2**20} MiB", "split the file")
            found, before = self.parsed.documents, len(self.parsed.documents)
            self._documents(data)
            if limits.inventory_bytes(d.manifest.key for d in found[before:]) > limits.MAX_INVENTORY_BYTES:
                message = f"its names take more than {limits.MAX_INVENTORY_BYTES // 1000} KB, compressed"
                raise Unreadable(1, message, "split the file")
        except Unreadable as error:
            self._add("error", error.line, error.at, error.message, error.suggestion)

    def _documents(self, data: bytes) -> None:
        documents, problems = self.parsed.documents, self.parsed.problems
        before = len(documents), len(problems)
        for line, tree, is_item in parts(data):
            # A document's `items` come before it, and often before its `kind` is known.
            if not (is_item or _is_list(tree)):
                del documents[before[0] :], problems[before[1] :]
            self._document(tree, line)
            before = before if is_item else (len(documents), len(problems))

    def _document(self, tree: Any, line: int) -> None:
        if isinstance(tree, Blank):
            return
        if _is_list(tree):
            for index, item in enumerate(tree["items"]):
                self._document(item, line_of(tree, ("items", index), line))
            return
        self.count += 1
        if self.count > limits.MAX_DOCUMENTS:
            raise Unreadable(line, f"more than {limits.MAX_DOCUMENTS} documents", "split the file")
        if not isinstance(tree, dict):
            suggestion = "write apiVersion, kind, metadata and spec; put several in a `kind: List`"
            self._report("error", line, (), f"expected a manifest, found {shown(tree)}", suggestion)
        elif envelope.belongs_to_kubernetes(tree) or self._is_bare_kustomization(tree):
            self._report("note", line, (), f"skipped Kubernetes' own {tree.get('kind', 'Kustomization')}", "")
        else:
            try:
                manifests, findings = read_manifest(tree, self.namespace, self.tenant)
                findings += note_templates(manifests)
                if all(finding.warning for finding in findings):
                    self._keep(manifests, line, tree)
            except Invalid as invalid:
                findings = list(invalid.findings)
            for f in findings:
                severity: Severity = "warning" if f.warning else "error"
                self._report(severity, line_of(tree, f.at, line), f.at, f.message, f.suggestion)

    def _keep(self, manifests: list[Manifest], line: int, tree: Json) -> None:
        self.values += sum(map(limits.values_in, manifests))
        if self.values > limits.MAX_VALUES:
            raise Unreadable(line, f"more than {limits.MAX_VALUES:,} keys and values", "split the file")
        kept = tree if manifests[0].meaning.expansion or manifests[0].kind == Blueprint.name else None
        self.parsed.documents += [Document(manifest, self.name, line, kept) for manifest in manifests]

    def _is_bare_kustomization(self, tree: Json) -> bool:
        return "kind" not in tree and self.name.lower().endswith(("kustomization.yaml", "kustomization.yml"))

    def _report(self, severity: Severity, line: int, at: Location, message: str, suggestion: str) -> None:
        self.reported[severity] += 1
        if severity == "error" and self.reported[severity] > limits.MAX_ERRORS:
            raise Unreadable(line, f"stopped after {limits.MAX_ERRORS} errors", "mend those first")
        if self.reported[severity] <= limits.MAX_REMARKS:
            self._add(severity, line, at, message, suggestion)

    def _add(self, severity: Severity, line: int, at: Location, message: str, suggestion: str) -> None:
        texts = map(_short, (spell(at), message, suggestion))
        self.parsed.problems.append(problem(severity, self.name, line, *texts))


def _short(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else f"{text[:_MAX_TEXT]}…"


def _is_list(tree: Any) -> bool:
    return isinstance(tree, dict) and tree.get("kind") == "List" and isinstance(tree.get("items"), list)


def repeated_identities(found: Sequence[Document]) -> Iterator[Problem]:
    first: dict[Key, Document] = {}
    for document in found:
        key = document.manifest.key
        if (earlier := first.setdefault(key, document)) is not document:
            message = f"{key.label} is already declared at {earlier.file}:{earlier.line}"
            yield document.error("metadata.name", message, "rename or remove one of the two")


def _missing_shares(found: Sequence[Document]) -> Iterator[Problem]:
    documents = {document.manifest.key: document for document in found}
    for key, finding in missing_shares({key: each.manifest for key, each in documents.items()}):
        yield documents[key].warning("spec", finding.message, finding.suggestion)


def _provider_cycle(found: Sequence[Document]) -> Iterator[Problem]:
    providers = {d.manifest.key: d for d in found if d.manifest.kind == Provider.name}
    specs = {key.name: document.manifest.spec for key, document in providers.items()}
    needs = {key: [key.named(dig(specs[key.name], "sourceProviderRef.name") or "")] for key in providers}
    if (cycle := a_cycle(needs)) and (message := cycle_from(cycle[0].name, specs)):
        advice = "end the chain at a provider with no source"
        yield providers[cycle[0]].error("spec.sourceProviderRef", message, advice)


class _FewToSelect(Records):
    """Thousands of selectors over thousands of targets are left to reconcile, which finds cycles too."""

    def of_kind(self, pattern: Key) -> Sequence[Record]:
        found = super().of_kind(pattern)
        return found if len(found) <= _MAX_TO_SELECT else ()


def reference_cycle(found: Sequence[Document]) -> Iterator[Problem]:
    if not any(document.manifest.meaning.links for document in found):
        return
    documents = {document.manifest.key: document for document in found}
    records = _FewToSelect({key: Record.of(document.manifest) for key, document in documents.items()})
    needs = {key: ordering(resolve(kind_of(each), each, records).uses) for key, each in records.known.items()}
    if cycle := a_cycle(needs):
        yield documents[cycle[0]].error("spec", explain_cycle(cycle), "remove one of them")

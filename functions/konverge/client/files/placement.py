"""Where a file goes in the bucket: `<prefix>/<project>/<path within the project>`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict, Unpack

from konverge.client.errors import Error
from konverge.client.files.git import git_root, repository_of
from konverge.manifests.parse import Parsed
from konverge.model.layout import MANIFESTS, NAMESPACES, SUFFIXES, is_source, tenant_of

# S3 allows 1,024, and the status object's key is longer than its source's.
_MAX_KEY_BYTES = 1000


@dataclass(frozen=True)
class File:
    name: str
    """The file's name in messages."""
    data: bytes
    path: Path | None
    """Absolute, or None for standard input."""
    folder: Path
    """The folder that was given, or else the one that it is in."""


@dataclass
class Inputs:
    files: list[File] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    parsed: Parsed = field(default_factory=Parsed)


class Location(TypedDict, total=False):
    """The keywords that choose where files go, as -n, --prefix, --project and --name do."""

    namespace: str | None
    prefix: str | None
    project: str | None
    stdin_name: str | None


class Placement:
    def __init__(self, **location: Unpack[Location]) -> None:
        """A namespace is short for that tenant's prefix."""
        prefix, namespace = location.get("prefix"), location.get("namespace")
        if prefix is None:
            prefix = MANIFESTS if namespace is None else NAMESPACES + _plain("-n", namespace)
        self.prefix = _plain("--prefix", prefix.removesuffix("/")) + "/"
        self.tenant = tenant_of(self.prefix)
        if not self.prefix.startswith((MANIFESTS, NAMESPACES)) or self.tenant == "":
            raise Error(
                f"konverge reads nothing at {self.prefix}", "Use manifests, or namespaces/<namespace>."
            )
        self.project, self.stdin_name = location.get("project"), location.get("stdin_name")
        if self.project is not None:
            _plain("--project", self.project)
        if namespace not in (None, self.tenant):
            raise Error(
                f"{self.prefix} does not belong to the namespace {namespace}",
                "Give either -n with a namespace's name, or --prefix.",
            )
        self._folder_keys: dict[Path, str] = {}
        self._repositories: dict[str, str | None] = {}
        """By the key of each project's top folder."""

    def place(self, inputs: Inputs, existing: Collection[str]) -> dict[str, File]:
        """Each file by the name of its source."""
        placed: dict[str, File] = {}
        for file in inputs.files:
            within = file.path.relative_to(file.folder).as_posix() if file.path else self._stdin_file()
            source = self.folder_key(file.folder, existing) + within
            if not is_source(source):
                raise Error(f"konverge would ignore {file.name}", f"End its name in {' or '.join(SUFFIXES)}.")
            if not source.isprintable() or len(source.encode()) > _MAX_KEY_BYTES:
                raise Error(
                    f"{source} cannot be an object's key", "Use a shorter name, of printable characters."
                )
            if (other := placed.setdefault(source, file)) is not file:
                raise Error(f"{other.name} and {file.name} would both be {source}", "Rename one of them.")
        return placed

    def coverage(self, inputs: Inputs, existing: Collection[str]) -> Callable[[str], bool]:
        """Tells whether a source is one of these files, or is or was in one of these folders."""
        files = self.place(inputs, existing)
        folders = tuple(self.folder_key(folder, existing) for folder in inputs.folders)
        return lambda source: source in files or source.startswith(folders)

    def folder_key(self, folder: Path, existing: Collection[str]) -> str:
        if folder not in self._folder_keys:
            root = self._root(folder, existing)
            self._folder_keys[folder] = self._key(root, folder)
            if (top := self._key(root, root)) not in self._repositories:
                self._repositories[top] = repository_of(root)
        return self._folder_keys[folder]

    def repository_for(self, source: str) -> str | None:
        """`repository_of` the folder whose files have been placed in that source's project."""
        return next((each for top, each in self._repositories.items() if source.startswith(top)), None)

    def _root(self, folder: Path, existing: Collection[str]) -> Path:
        if repository := git_root(folder):
            return repository
        # Outside git, a folder that was applied as part of a wider one stays part of it.
        for root in reversed(folder.parents[:-1]):
            key = self._key(root, folder)
            if any(name.startswith(key) for name in existing):
                return root
        return folder

    def _key(self, root: Path, folder: Path) -> str:
        if not (project := self.project or root.name):
            raise Error(f"{root} has no name to give the project", "Pass --project.")
        return self.prefix + "".join(f"{part}/" for part in (project, *folder.relative_to(root).parts))

    def _stdin_file(self) -> str:
        if self.stdin_name is None:
            raise Error("standard input has no file name", "Pass --name, and use the same one each time.")
        name = _plain("--name", self.stdin_name)
        return name if name.lower().endswith(SUFFIXES) else name + SUFFIXES[0]


def _plain(option: str, path: str) -> str:
    if any(part in ("", ".", "..") for part in path.split("/")):
        raise Error(f"{option} cannot be '{path}'", "Give a name, or names joined by /.")
    return path

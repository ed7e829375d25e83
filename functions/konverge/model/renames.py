"""The annotation by which a manifest gives its earlier names."""

from konverge.model.manifest import Key, Manifest

MOVED_FROM = "konverge/moved-from"
# For a resource whose record was lost with the state table.
HOW_TO_RECOVER = "To keep that resource, declare the old name again, and drop it once it is Ready"


def former_keys(manifest: Manifest) -> list[Key]:
    """Each is written `NAME` or `NAMESPACE/NAME`. There may be several, as an environment may lag behind."""
    if not (written := manifest.metadata.annotations.get(MOVED_FROM)):
        return []
    key = manifest.key
    names = (word.rpartition("/") for word in written.replace(",", " ").split())
    keys = (Key.of(namespace or key.namespace, key.kind, name, key.group) for namespace, _, name in names)
    return [each for each in dict.fromkeys(keys) if each != key]


def part_name(part: Key, holder: Key, name: str) -> str:
    """What a part is called while its holder is called `name`. Most have the holder's name, or extend it."""
    follows = f"{part.name}.".startswith(f"{holder.name}.")
    return name + part.name.removeprefix(holder.name) if follows else part.name


def how_to_rename(old: Key, new: Key) -> str:
    name = old.name if old.namespace == new.namespace else f"{old.namespace}/{old.name}"
    return f"give {new.label} the annotation `{MOVED_FROM}: {name}`"

"""Where things are in the bucket, and what a source's name says about it."""

MANIFESTS = "manifests/"
NAMESPACES = "namespaces/"
REQUESTS = "requests/"
STATUS = "status/"
# Within it, for each namespace, a list of the resources that no name can find.
NAMELESS = f"{STATUS}nameless/"
# Within it, what a lost state table had and its sources no longer declare.
UNCLAIMED = f"{STATUS}unclaimed/"
# A copy of the deployment's pause.
PAUSE = f"{STATUS}pause.json"
# Not in the bucket: an inbox item's source name is this plus its path.
INBOX = "inbox/"
SUFFIXES = (".yaml", ".yml", ".json")
# Object metadata that `apply` sets, to the way in which the content reached it.
WRITTEN_BY_APPLY = "konverge-apply"
# Object metadata that `apply` sets: digests of the git repositories that may change it, with commas.
REPOSITORY = "konverge-repository"
_MAX_KEY_BYTES = 1024


def is_source(name: str) -> bool:
    if len(status_key(name).encode()) > _MAX_KEY_BYTES:
        return False
    return name.startswith(INBOX) or (
        name.startswith((MANIFESTS, NAMESPACES)) and name.lower().endswith(SUFFIXES)
    )


def tenant_of(source: str) -> str | None:
    """The one namespace that a source is confined to, or None if it may declare anything."""
    path = source.removeprefix(INBOX)
    if not path.startswith(NAMESPACES):
        return None
    namespace, slash, _ = path.removeprefix(NAMESPACES).partition("/")
    # A file directly under namespaces/ belongs to no namespace, so it may declare nothing.
    return namespace if slash else ""


def status_key(name: str) -> str:
    return f"{STATUS}{name}.json"


def source_of(key: str) -> str | None:
    """The source whose status object has this key."""
    name = key.removeprefix(STATUS).removesuffix(".json")
    return name if key.startswith(STATUS) and is_source(name) else None


def discovery_parameter(deployment: str) -> str:
    return f"/konverge/{deployment}"

"""Telling plain text that may be a credential, by its name or by its looks. It errs towards yes."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any

from konverge.model.data import Json, Location, strings
from konverge.model.delta import Change, shown
from konverge.model.secret import HIDDEN, KEY_AS_ID, each_text
from konverge.model.text import document_in

_WORD = re.compile(r"(?i:s3|ec2)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORD = re.compile(
    r".*(password|passwd|passphrase|secret|token|credentials?|apikey|accesskey|privatekey|userdata)"
    r"(string|value)?|pass|pwd|pw|psk|pat|pin|auth|authorization|dsn|salt|pepper|cookie|webhook"
)
# A name that ends in one of these says something about a secret, and does not hold it.
_ABOUT = re.compile(
    r"arns?|ids?|names?|path|file|dir|type|mode|method|provider|version|ttl|seconds|minutes|days|length"
    r"|enabled|endpoint|host|region|issuer|audience|sha|commit|digest|ref|prefix"
)
_HARMLESS_KEY = re.compile(
    r"(partition|sort|hash|range|primary|object|s3|ec2|kms|tag|public|routing|cache|metric|attribute)key"
)
# AWS's own properties that name a thing. A user's variable of such a name may still hold a secret.
_AWS_KEY = re.compile(r"(route|response|condition)key")
_PLAINLY_HARMLESS = re.compile(r"|true|false|none|enabled|disabled|arn:\S+|alias/\S+|ref::\w+", re.IGNORECASE)
_COMMON_SETTING = re.compile(r"(?i)-?[0-9.]{1,5}|on|off|yes|no|trace|debug|info|warn(ing)?|error")
_LOOKS = re.compile(
    r"\b(AKIA|ASIA)[A-Z0-9]{16}\b|PRIVATE KEY( BLOCK)?-----|\beyJ[\w-]{8,}\.eyJ|://[^/\s:@]*:[^/\s@]+@"
    r"|\b(gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_(live|test)_|sk-|AIza|npm_|hf_|SG\.)[\w.-]{20,}"
    r"|\b(do[opr]_v1_|shp(at|ss|ca)_|pypi-|hv[sb]\.|whsec_|ya29\.|gl(sa|c)_|lin_api_|dckr_pat_|xapp-|ATATT"
    r"|GOCSPX-|AGE-SECRET-KEY-|sq0(atp|csp)-|dp\.(pt|st)\.|NRAK-|PMAK-)[\w.-]{20,}|\bdapi[0-9a-f]{32}"
    r"|PuTTY-User-Key-File|\w:[^/\s@]{1,200}@(tcp|unix)\(|://[0-9a-f]{32}@|\b[0-9]{8,10}:AA[\w-]{33}"
    rf"|{KEY_AS_ID.pattern}"
    r"|hooks\.slack\.com/|/api/webhooks/|\b(Bearer|Basic) [\w+/=.-]{16,}"
    r"|(?i:(password|passwd|pwd|secret|token|(api|access|account|secret)[_-]?key|\bsig(nature)?)"
    r"""(=['"]?|"\s*:\s*")(?![$\s'"]|arn:|ref::).)"""
    r"|(?i:--[\w-]{0,30}(password|secret|token|api-?key) +[^\s$-])"
)
_RANDOM = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])([0-9a-f]{32,}|(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{24,})")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The shapes of passwords and keys that are too short or too regular for `_RANDOM`.
_PASSWORD = re.compile(
    r"(?=.*[0-9])(?=.*[A-Za-z])("
    r"(?=.*[!#$%^&@])(?![$^]|.*(\$\{|%\w+%|@[\w-]+\.))[\w!#$%^&@*+?~.-]{8,}"
    r"|(?=.*[a-z])(?=.*[A-Z])(?=.*[0-9][A-Za-z]+[0-9])[A-Za-z0-9]{10,}"
    r"|(?=([A-Za-z]*[0-9]+[A-Za-z]){3})[A-Za-z0-9]{16,}"
    rf"|{_UUID.pattern})"
)
_URL = re.compile(r"""https?://([^\s"'/?#]+)([^\s"'?#]*)([^\s"']*)""")
# Their paths name queues, objects and issuers. An API, a balancer or an instance serves its owner's paths.
_NAMING_HOST = re.compile(
    r"oidc[.-].*|(?!.*\.(execute-api|elb|compute(-1)?)\.).*\.(amazonaws\.com(\.cn)?|aws\.amazon\.com)"
)
# An identity provider's host, with a path that is only its tenant.
_ISSUER = re.compile(
    r"(login|signin|sso|sts|o?auth2?|id|idp|identity|issuer|accounts?|[a-z]*token)[.-][^/]*"
    rf"(/(realms|tenants?|orgs?))?/{_UUID.pattern}"
)
_DIGEST = re.compile(r"(sha[0-9]+:|/(commits?|blob|tree|raw)/)[0-9a-f]{40,}")
_URL_PARTS = re.compile(r"[/?&=#:]")
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
# A shorter value could be part of other words by chance.
_SHORTEST = 4
_LONGEST_PASSWORD = 128
_WORDY = re.compile(r"[a-z]{7}|(.*[-_/]){4}")
# Users choose the keys of these.
_VARIABLES = re.compile(r"(?i).*(environment|env|variables|parameters|arguments|options|labels|headers|tags)")


def looks_secret(text: str) -> bool:
    return bool(_LOOKS.search(text)) or _has_url_with_key(text)


def is_plainly_harmless(text: str) -> bool:
    return bool(_PLAINLY_HARMLESS.fullmatch(text) or _COMMON_SETTING.fullmatch(text))


def looks_generated(text: str) -> bool:
    """Whether it has the shape of a password or a key, or is a URL that carries one."""
    if text.startswith(("https://", "http://")):
        return _has_url_with_key(text)
    return _is_random(text) or (len(text) <= _LONGEST_PASSWORD and bool(_PASSWORD.fullmatch(text)))


def _has_url_with_key(text: str) -> bool:
    for host, path, query in _URL.findall(text):
        telling = query if _NAMING_HOST.fullmatch(host) or _ISSUER.fullmatch(host + path) else path + query
        parts = _URL_PARTS.split(_DIGEST.sub("", telling))
        # A webhook ends with its key. Elsewhere a UUID is an id, such as an issuer's tenant.
        if any(map(_is_random, parts)) or _UUID.fullmatch(parts[-1]):
            return True
    return False


def _is_random(text: str) -> bool:
    return bool(_RANDOM.fullmatch(text)) and not _WORDY.search(text[:200])


def is_secret(name: str, text: str, variable: bool) -> bool:
    """`variable` says that a user chose the name, and so that it may give nothing away."""
    words = [word.lower() for word in _WORD.findall(name)] or [""]
    if _ABOUT.fullmatch(words[-1]) or _PLAINLY_HARMLESS.fullmatch(text):
        return False
    ending = "".join(words[-2:])
    is_key = words[-1] == "key" and (variable or (words[1:] and not _AWS_KEY.fullmatch(ending)))
    if is_key and not _HARMLESS_KEY.fullmatch(ending):
        return True
    telling = [*words, "".join(words)] if variable else [ending, words[-1]]
    return (variable and looks_generated(text)) or any(map(_SECRET_WORD.fullmatch, telling))


class Screen(ABC):
    """Rewrites the text in a value that may be a credential."""

    @abstractmethod
    def secret(self, at: Location, text: str) -> str:
        """What takes its place."""

    def plain(self, at: Location, text: str) -> str:
        return text

    def keeps(self, at: Location, key: str) -> bool:
        return True

    def clean(self, value: Any, at: Location = (), name: str | None = "", variable: bool = False) -> Any:
        """`name` is what the value goes by, or None in a policy, whose keys name other things."""
        if isinstance(value, dict):
            return self._members(value, at, name)
        if isinstance(value, list):
            flags = [None, *(item if isinstance(item, str) and item[:1] == "-" else None for item in value)]
            return [
                self.clean(item, (*at, index), flags[index] or name, variable)
                for index, item in enumerate(value)
            ]
        if not isinstance(value, str):
            return value
        if name and is_secret(name, value, variable):
            return self.secret(at, value)
        if (document := document_in(value)) is not None:
            # It stays JSON, which its field may require.
            cleaned = self.clean(document, at, name, variable)
            value = value if cleaned == document else json.dumps(cleaned)
        elif looks_secret(value):
            return self.secret(at, value)
        return self.plain(at, value)

    def _members(self, members: Json, at: Location, name: str | None) -> Json:
        in_policy = name is None or "Statement" in members
        by_role = {key.lower(): inner for key, inner in members.items()}
        label = by_role.get("name") or by_role.get("key")
        kept = {}
        for key, inner in members.items():
            if not self.keeps((*at, key), key):
                continue
            paired = key.lower() == "value" and isinstance(label, str)
            variable = paired or bool(name and _VARIABLES.fullmatch(name))
            goes_by = None if in_policy else label if paired else "" if inner is label else key
            kept[key] = self.clean(inner, (*at, key), goes_by, variable)
        return kept


class _Hiding(Screen):
    def secret(self, at: Location, text: str) -> str:
        return HIDDEN


class _Finding(Screen):
    def __init__(self, value: Any) -> None:
        self.found: set[Location] = set()
        self.texts: set[str] = set()
        self.clean(value)

    def secret(self, at: Location, text: str) -> str:
        self.found.update(at[:end] for end in range(len(at) + 1))
        self.texts.add(text)
        return text


def credentials_in(value: Any) -> set[Location]:
    """The locations that are or hold what may be a credential. JSON text is searched too."""
    return _Finding(value).found


def credential_texts(value: Any) -> list[str]:
    """Each way in which an error could quote a credential in `value`, the longest first."""
    finding = _Finding(value)
    texts = set(finding.texts)
    for text in finding.texts:
        texts.update(inner for _, inner in strings(document_in(text)))
        texts.update(_URL_PASSWORD.findall(text))
    escaped = {form for text in texts for form in (text, json.dumps(text)[1:-1], repr(text)[1:-1])}
    return sorted((text for text in escaped if len(text) >= _SHORTEST), key=len, reverse=True)


def quoted(value: Any, path: str) -> str:
    """For status and history, where a password that was typed into AWS's console must not end up."""
    return shown(_Hiding().clean(value, name=path.rpartition(".")[2]))


def in_words(change: Change) -> str:
    if change.secret:
        return f"spec.{change.path}, which holds a secret"
    values = each_text([change.old, change.new], lambda text: HIDDEN if text in change.private else text)
    old, new = (quoted(value, change.path) for value in values)
    return f"spec.{change.path} from {old} to {new}"

"""Recognising an update that AWS has refused. It may carry outsiders' text, so state has only its seal."""

from konverge.lifecycle.decisions import Update
from konverge.lifecycle.situation import Situation
from konverge.model.data import digest
from konverge.secrets.free_text import hiding
from konverge.secrets.seals import is_seal_of, seal


def seal_of(s: Situation, update: Update) -> str:
    return seal(*_digests(s, update), s.digest_key)


def is_same_update(s: Situation, update: Update, stored: str) -> bool:
    is_unedited = s.record.status.generation == s.record.declared.generation
    return is_seal_of(stored, *_digests(s, update), s.digest_key, presumed=is_unedited)


def _digests(s: Situation, update: Update) -> tuple[str, str]:
    delta = update.delta
    changes = [(change.path, change.old, change.new) for change in delta.changes.values()]
    outline = hiding(changes, s.outsiders_text(update.live, delta.changes))
    tags = delta.put_tags, delta.drop_tags
    return digest([changes, *tags]), digest([outline, *tags])

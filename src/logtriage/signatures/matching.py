"""Runs the full patterns of the signatures whose triggers a line holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import regex

from logtriage.shapes import MAX_SHAPE_CHARS, by_shape, treats_digits_alike
from logtriage.signatures.required_words import may_match
from logtriage.signatures.schema import Signature

PATTERN_TIMEOUT_SECONDS = 0.25
MAX_VALUE_CHARS = 300
_LIMITS = {"culprits": 100_000}
_compiled = cache(regex.compile)
# Where each named group matched.
_Spans = dict[str, tuple[int, int]]


@dataclass(slots=True)
class Match:
    signature: str
    values: dict[str, str]


class Catalogue:
    """The signatures in force."""

    def __init__(self, signatures: Iterable[Signature]) -> None:
        active = [signature for signature in signatures if signature.enabled]
        # A stable sort: the loader's order breaks ties.
        active.sort(key=lambda signature: signature.precedence)
        self.signatures = {signature.id: signature for signature in active}
        self.standing = {signature.id: place for place, signature in enumerate(active)}
        self.timed_out: set[str] = set()
        # Every rank prints the same error, so most lines have been seen before.
        self.match = lru_cache(maxsize=256)(self._match)
        self._possible = by_shape(self._possible_matches)
        self._ignores_digits = cache(self._treats_digits_alike)
        self.fitting_frames = lru_cache(maxsize=256)(self._fitting)

    @cached_property
    def line_triggers(self) -> list[tuple[str, str]]:
        """Each lower-case trigger, with its id, of the signatures that need no traceback."""
        signatures = (each for each in self.signatures.values() if not each.needs_traceback)
        return [(trigger.lower(), each.id) for each in signatures for trigger in each.triggers]

    def get(self, signature_id: str | None) -> Signature | None:
        """None also for a signature that a saved state names but that has since been removed."""
        return self.signatures.get(signature_id) if signature_id else None

    def _match(self, text: str, candidates: frozenset[str]) -> Sequence[Match]:
        """The candidates that match `text` and may win, best first. `frames` and `fatal` are left to the caller."""
        matches = []
        for signature, known in self._possible(text, candidates):
            if (spans := self._spans(signature, text) if known is None else known) is not None:
                matches.append(Match(signature.id, _values(text, spans)))
                if not signature.needs_traceback:
                    break  # It counts wherever the line stands, so no later one can win.
        return matches

    def is_harmless(self, text: str, candidates: frozenset[str]) -> bool:
        """Whether every line of this shape matches nothing, or only signatures that record nothing."""
        return all(each.role == "benign" and not each.marks for each, _ in self._possible(text, candidates))

    def _possible_matches(self, text: str, candidates: frozenset[str]) -> Sequence[tuple[Signature, _Spans | None]]:
        """The candidates that a line of this shape may match, best first. With None, its digits decide."""
        possible: list[tuple[Signature, _Spans | None]] = []
        for signature_id in sorted(candidates, key=self.standing.__getitem__):
            signature = self.signatures[signature_id]
            if len(text) > MAX_SHAPE_CHARS or not self._ignores_digits(signature_id):
                possible.append((signature, None))
            elif (spans := self._spans(signature, text)) is not None:
                possible.append((signature, spans))
                if not signature.needs_traceback:
                    break
        return possible

    def _treats_digits_alike(self, signature_id: str) -> bool:
        signature = self.signatures[signature_id]
        return all(map(treats_digits_alike, (*signature.patterns, *signature.unless)))

    def _spans(self, signature: Signature, text: str) -> _Spans | None:
        found = self._search(signature, signature.patterns, text)
        return _spans_of(found) if found and not self._search(signature, signature.unless, text) else None

    def _fitting(self, frames: tuple[str, ...], candidates: frozenset[str]) -> frozenset[str]:
        """The candidates that ask for no frames, or for some of these, each written `path:function`."""
        text = "\n".join(frames)
        signatures = filter(None, map(self.get, candidates))
        return frozenset(each.id for each in signatures if not each.frames or self._search(each, [each.frames], text))

    def add_details(self, signature: Signature, text: str, values: dict[str, str]) -> None:
        """Adds to `values` what the signature's `details` find in `text`. The first value of a name stays."""
        for pattern in signature.details:
            position = 0
            while found := self._search(signature, [pattern], text, position):
                details = _values(text, _spans_of(found))
                if "culprits" in details and "culprits" in values:
                    values["culprits"] += "," + details["culprits"]
                for name, value in details.items():
                    values.setdefault(name, value)
                if "culprits" not in details:
                    break
                position = found.end()

    def _search(
        self, signature: Signature, patterns: Iterable[str], text: str, position: int = 0
    ) -> regex.Match[str] | None:
        lower = text.lower()
        for pattern in patterns:
            if not may_match(pattern, lower):
                continue
            try:
                if found := _compiled(pattern).search(
                    text, position, concurrent=False, timeout=PATTERN_TIMEOUT_SECONDS
                ):
                    return found
            except TimeoutError:
                self.timed_out.add(signature.id)
        return None


def _spans_of(found: regex.Match[str]) -> _Spans:
    return {name: found.span(name) for name, value in found.groupdict().items() if value}


def _values(text: str, spans: _Spans) -> dict[str, str]:
    # A longer value is dropped, not cut: half a secret would no longer be recognised and masked.
    return {name: text[at:to] for name, (at, to) in spans.items() if to - at <= _LIMITS.get(name, MAX_VALUE_CHARS)}

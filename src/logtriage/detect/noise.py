"""Recognises the lines that hold a signature's trigger and still say nothing, so that the parser can skip them."""

from logtriage.detect.context import ParseContext
from logtriage.detect.false_positives import is_quotation
from logtriage.detect.learned_prefixes import without_prefix
from logtriage.detect.prefixes import ProcessId, split_prefixes
from logtriage.detect.triggers import TriggerHits
from logtriage.shapes import MAX_SHAPE_CHARS, by_shape
from logtriage.signatures.matching import Catalogue


def is_noise(context: ParseContext, start: int, end: int, hits: TriggerHits) -> bool:
    """Whether the line is a quotation, or matches no signature but a harmless one, whatever its numbers are."""
    prefixes = context.stream.prefixes.settled_patterns()
    may_continue_message = len(hits.signatures) > len(hits.line_signatures) and context.timeline.attempt.bursts
    if prefixes is None or may_continue_message:
        return False
    if not hits.line_signatures:
        return True
    is_short = end - start <= MAX_SHAPE_CHARS
    return is_short and _is_noise(context.block.line(start, end), prefixes, hits.line_signatures, context.catalogue)


@by_shape
def _is_noise(line: str, prefixes: tuple[str, ...], candidates: frozenset[str], catalogue: Catalogue) -> bool:
    text = split_prefixes(without_prefix(line, prefixes), ProcessId())[1]
    return is_quotation(text) or catalogue.is_harmless(text, candidates)

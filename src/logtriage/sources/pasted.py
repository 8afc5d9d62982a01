"""Undoes what chats, web pages, editors and mail do to a log that is copied through them.

Each repair returns None for text that does not need it, so a clean log is read as it is.
"""

import html
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from logtriage.shapes import shape_of
from logtriage.sources.line_starts import FRAME, TRACEBACK, starts_a_line
from logtriage.sources.wrapping import find_wrapping

# A colour or cursor code whose ESC was spelled out, replaced or lost.
BROKEN_ESCAPE = re.compile(
    r"(?:#033|\\033|\\x1[bB]|\\u001[bB]|\\e|\^\[|<0x1b>|<ESC>|ESC|[␛←\ufffd])\[\??[\d;]{0,20}[mKAJhl]"
    r"|(?<!\x1b)\??\[(?:(?:0?[0-4]|22|[349][0-9]|10[0-7])(?:;\d{1,3}){0,9}m(?![\])]|s\]|\d+s)|[012]?K(?![a-z\]]))"
)
_RESET = re.compile(r"(?<!\x1b)\[(?:0{0,2}|39|0;\d+)m")
_ENTITY = re.compile(r"&(?:amp;)?(?:quot|lt|gt|nbsp|apos|#39|#x27|#34|#160);")
_MARKUP = re.compile(r"</?(?:span|pre|code|div|p|html|body)(?: [^<>]{0,200})?>")
_LINE_BREAK = re.compile(r"<br ?/?>")
_LINE_NUMBER = re.compile(r" {0,8}(?:[\w./-]{1,200}\.\w{1,4}[:-]|[\[(L#]|Line )? {0,6}(\d{1,9})(?![\d,]|\.\d)")
_SEPARATOR = re.compile(r"[\])]?(?:\t|[:.→-] ?| {0,2}[|│] ?| {1,2})?")
_MARGIN = re.compile(r"(?:[\s>|│+*•!;-]|#(?!0)|//)*")
_FRAME, _TRACEBACK = re.compile(FRAME), re.compile(TRACEBACK)
_UNINDENTED_FRAME = re.compile(rf"(|.{{0,200}}?\S ?|\s)({FRAME}\d*, in \S+)\s*$")
_EXCEPTION = re.compile(r"[\w.]+(?:Error|Exception|Interrupt|Exit)(?::|$)|[\w.]+\.[A-Z]\w+: ")
_SUMMARY_FIELD = re.compile(r"(?<!\w)(time|host|rank|exitcode) : (?=\S+(?: \((?:local_rank|pid): .*)?\s*$)")
_QUOTED_LINE = re.compile(
    r'(\s*|(?:\w+=[^\s"]* )*(?:msg|message|log|line)=)"([^"\\]*(?:\\.[^"\\]*)*)"(,?|(?: \w+=\S*)*)'
)
_TABLE_ROW = re.compile(r"\| *(?:\d{10,19}|\d{4}-\d\d-\d\d[ T][\d:.+Z-]{8,24}) *\| ?(.*)\|\s*$")
_SPELLED = {"n": "\n", "r": "\r", "t": "\t"}
_NEWLINE = re.compile("\n")
_FEWEST_NUMBERED = 4


@dataclass(frozen=True, slots=True)
class NumberedText:
    """A log's lines, and for each the number of its line in the user's file."""

    lines: list[str]
    numbers: list[int]
    notices: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, text: str) -> "NumberedText":
        lines = [line.rstrip("\r") for line in text.removesuffix("\n").split("\n")]
        return cls(lines, list(range(1, len(lines) + 1)))

    def mapped(self, change: Callable[[str], str]) -> "NumberedText":
        return replace(self, lines=[change(line) for line in self.lines])

    def split_at(self, separator: re.Pattern[str]) -> "NumberedText":
        pieces = [
            (piece, n) for line, n in zip(self.lines, self.numbers, strict=True) for piece in separator.split(line)
        ]
        return replace(self, lines=[piece for piece, _ in pieces], numbers=[number for _, number in pieces])

    def only(self, indexes: Sequence[int]) -> "NumberedText":
        return replace(self, lines=[self.lines[i] for i in indexes], numbers=[self.numbers[i] for i in indexes])


def repaired(text: NumberedText) -> NumberedText | None:
    """None if nothing needed repair."""
    result = text
    for repair in _REPAIRS:
        result = repair(result) or result
    return None if result is text else result


def is_newest_first(lines: Sequence[str]) -> bool:
    """Whether tracebacks stand on their heads."""
    headers = [index for index, line in enumerate(lines) if "Traceback (" in line and _TRACEBACK.search(line)]
    before = sum(bool(_FRAME.search(lines[index - 1])) for index in headers if index)
    after = sum(bool(_FRAME.search(line)) for index in headers for line in lines[index + 1 : index + 2])
    return before > after and not any(_FRAME.search(lines[index]) for index in headers)


def _spelled_newlines(text: NumberedText) -> NumberedText | None:
    """A whole log as one string, as a program or a JSON viewer shows it."""
    first = text.lines[0]
    if len(text.lines) > 1 or first.count("\\n") < 3 or not re.match(r"""b?['"]|[^{\r]{0,200}\\n[^\r]*$""", first):
        return None
    return text.mapped(lambda line: _unescaped(re.sub(r"""^b?['"]|['"]$""", "", line))).split_at(_NEWLINE)


def _html(text: NumberedText) -> NumberedText | None:
    joined = "\n".join(text.lines)
    has_breaks = len(_LINE_BREAK.findall(joined)) > len(text.lines) / 2
    if not has_breaks and not _ENTITY.search(joined):
        return None
    if has_breaks:
        text = text.mapped(lambda line: re.sub(r"<br ?/?>$", "", line)).split_at(_LINE_BREAK)
    plain = text.mapped(lambda line: _MARKUP.sub("", line))
    for _ in range(2 if "&amp;quot;" in joined or "&amp;lt;" in joined else 1):
        plain = plain.mapped(html.unescape)
    return plain.mapped(lambda line: line.replace("\N{NO-BREAK SPACE}", " "))


def _typographic_quotes(text: NumberedText) -> NumberedText | None:
    if not any("File “" in line for line in text.lines):
        return None
    plain = str.maketrans("“”‘’", "\"\"''")
    return text.mapped(lambda line: line.translate(plain))


def _quoted_lines(text: NumberedText) -> NumberedText | None:
    """Each line as a string in a list, or as the message of a logfmt record."""
    found = [_QUOTED_LINE.fullmatch(line) for line in text.lines]
    if sum(map(bool, found)) < max(0.8 * len(found), 3) or any("loss=" in each[1] + each[3] for each in found if each):
        return None
    lines = [_unescaped(each[2]) if each else line for each, line in zip(found, text.lines, strict=True)]
    # Python also prints one long string in quoted pieces.
    is_log = any(each and starts_a_line(line) for each, line in zip(found, lines, strict=True))
    return replace(text, lines=lines).split_at(_NEWLINE) if is_log else None


def _unescaped(text: str) -> str:
    return re.sub(r"""\\([nrt"'\\])""", lambda found: _SPELLED.get(found[1], found[1]), text)


def _markdown(text: NumberedText) -> NumberedText | None:
    """A table of times and messages, as consoles copy it, or text whose signs an editor escaped."""
    if sum(bool(_TABLE_ROW.match(line)) for line in text.lines) > max(0.6 * len(text.lines), 2):
        return text.mapped(
            lambda line: row[1].rstrip().replace("\\|", "|") if (row := _TABLE_ROW.match(line)) else line
        )
    joined = "\n".join(text.lines)
    if joined.count("\\_") + joined.count("\\[") > max((joined.count("_") + joined.count("[")) / 2, 2):
        return text.mapped(lambda line: re.sub(r"\\([][_*<>#|`~=-])", r"\1", line))
    return None


def _blank_lines(text: NumberedText) -> NumberedText | None:
    filled = [index for index, line in enumerate(text.lines) if line.strip()]
    is_spaced = len(filled) > 2 and sum(later - earlier > 1 for earlier, later in pairwise(filled)) > 0.8 * len(filled)
    return text.only(filled) if is_spaced else None


def _line_numbers(text: NumberedText) -> NumberedText | None:
    """Unlike srun's task numbers they never repeat, and unlike a table's steps they stand before all kinds of text."""
    filled = [line for line in text.lines if line.strip()]
    if len(filled) < _FEWEST_NUMBERED or not (_LINE_NUMBER.match(filled[1]) or _LINE_NUMBER.match(filled[-2])):
        return None
    found = [each for line in filled if (each := _LINE_NUMBER.match(line))]
    numbers = [int(each[1]) for each in found]
    rests = [each.string[each.end() :] for each in found]
    if len(found) < 0.9 * len(filled) or any(later <= earlier for earlier, later in pairwise(numbers)):
        return None
    if len({re.sub(r"[\d\W]+", "", rest) for rest in rests}) < 3:
        return None
    # grep writes `:` after the number of a line that matches, and `-` after that of a line around it.
    common = os.path.commonprefix([re.sub("^-", ":", rest) for rest in rests if len(rest.strip()) > 1])  # noqa: RUF071
    separator = len(_SEPARATOR.match(common)[0])  # type: ignore[index]
    return text.mapped(lambda line: line[number.end() + separator :] if (number := _LINE_NUMBER.match(line)) else line)


def _margin(text: NumberedText) -> NumberedText | None:
    """Quoting, indentation or comment signs before every line. Prose may stand around a quotation."""
    filled = [line for line in text.lines if line.strip("> \t") and not line.startswith("```")]
    quoted = [line for line in filled if line.startswith(">")]
    has_frames = any(_FRAME.search(line) for line in quoted)
    marked = quoted if len(quoted) > len(filled) * (0.3 if has_frames else 0.8) else filled
    margins = [_MARGIN.match(line)[0] for line in marked if re.search(r"\w", line)]  # type: ignore[index]
    margin = os.path.commonprefix(margins)  # noqa: RUF071
    if not margin or len(marked) < 2:
        return None
    return text.mapped(lambda line: "" if line == margin.rstrip() else line.removeprefix(margin))


def _wraps(text: NumberedText) -> NumberedText | None:
    if not (wrapping := find_wrapping(text.lines)):
        return None
    pieces: list[list[str]] = []
    for index, line in enumerate(text.lines):
        if index in wrapping.breaks:
            pieces[-1] += wrapping.breaks[index], line
        else:
            pieces.append([line])
    numbers = [number for index, number in enumerate(text.numbers) if index not in wrapping.breaks]
    notice = f"its lines were wrapped at {wrapping.width} columns, and were joined again; the original log is safer"
    return NumberedText(["".join(each) for each in pieces], numbers, [*text.notices, notice])


def _broken_escapes(text: NumberedText) -> NumberedText | None:
    joined = "\n".join(text.lines)
    if "#012" in joined and re.search(r"#012 {0,2}File |\):#012", joined):
        text = text.split_at(re.compile("#012"))
    elif not ("#015" in joined or (_RESET.search(joined) and BROKEN_ESCAPE.search(joined))):
        return None
    return text.mapped(
        lambda line: BROKEN_ESCAPE.sub("", line).replace("#015", "\r").replace("#011", "\t").rstrip("\r")
    )


def _order(text: NumberedText) -> NumberedText | None:
    return text.only(range(len(text.lines) - 1, -1, -1)) if is_newest_first(text.lines) else None


def _indentation(text: NumberedText) -> NumberedText | None:
    """A traceback's source lines are known by their indentation, and torchrun's summary by its padding."""
    lines = list(text.lines)
    for index, line in enumerate(text.lines):
        if '", line ' in line and '  File "' not in line and (found := _UNINDENTED_FRAME.match(line)):
            prefix = found[1].rstrip() + " " * bool(found[1].strip())
            lines[index] = f"{prefix}  {found[2]}"
            following = text.lines[index + 1] if index + 1 < len(lines) else ""
            code = following[len(prefix) :].strip()
            is_same_process = shape_of(following[: len(prefix)]) == shape_of(prefix)
            if is_same_process and code and not _FRAME.match(code) and not _EXCEPTION.match(code):
                lines[index + 1] = f"{following[: len(prefix)]}    {code}"
        elif " : " in line and lines[index] is line:
            lines[index] = _SUMMARY_FIELD.sub(lambda field: f"{field[1]:<10}: ", line)
    return None if lines == text.lines else replace(text, lines=lines)


# From the outside in: the last thing that happened to the text is undone first.
_REPAIRS: Sequence[Callable[[NumberedText], NumberedText | None]] = (
    _spelled_newlines,
    _html,
    _typographic_quotes,
    _quoted_lines,
    _markdown,
    _line_numbers,
    _margin,
    _blank_lines,
    _wraps,
    _line_numbers,
    _margin,
    _broken_escapes,
    _order,
    _indentation,
)

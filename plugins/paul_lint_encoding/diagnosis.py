"""Compares a file with its earlier self: what was damaged, and the bytes that undo it."""

import codecs
import re
from dataclasses import dataclass

from paul_lint_encoding.decoding import Form, Reading, read, undecoded
from paul_lint_encoding.edit import Edit, Fault
from paul_lint_encoding.losses import lost_letters
from paul_lint_encoding.mojibake import ungarble
from paul_lint_encoding.policy import CR, CRLF, LF, UTF8, Policy
from paul_lint_encoding.words import WORD, words_in

_LINE_END_NAMES = {LF: "LF", CRLF: "CRLF", CR: "CR"}
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_WIDE_TEXT = re.compile(rb"(?:[ -~]\0){3}")
_NEW_FILE = Reading("", (Form(),))


@dataclass(frozen=True)
class Diagnosis:
    """Either a repair or faults, never both: a file is mended whole or not at all."""

    repaired: bytes | None = None
    repairs: tuple[str, ...] = ()
    """What was undone, without any of the file's content."""
    faults: tuple[Fault, ...] = ()

    @property
    def clean(self) -> bool:
        return self.repaired is None and not self.faults


def diagnose(
    before: bytes | None, after: bytes, policy: Policy, markdown: bool = False
) -> Diagnosis:
    """`before` is None for a new file. In Markdown, code may quote damaged text."""
    old = read(before, policy) if before else _NEW_FILE
    if before == after or not after or old is None:
        return Diagnosis()
    new = _read_later(after, old, policy)
    if new is None:
        return Diagnosis(faults=_wide_text_mixed_in(before, after))
    if before and not old.is_sound:
        old, new = _read_together(before, old, after, new, policy)
    if fault := _unreadable(old, new, policy):
        return Diagnosis(faults=(fault,))
    text, repairs = _restore_line_ends(old.text, new.text, policy)
    edit = Edit(old.text, text, policy, markdown)
    ungarbled = ungarble(edit)
    if ungarbled.first:
        repairs += (f"mojibake from line {ungarbled.first.line}",)
    text = _without_stray_boms(old.text, ungarbled.text)
    if text != ungarbled.text:
        repairs += ("a stray BOM",)
    if text != edit.after:
        edit = Edit(old.text, text, policy, markdown)
    if faults := ungarbled.faults or tuple(lost_letters(edit)):
        return Diagnosis(faults=faults)
    if new.certain:
        return _save(text, after, _forms_to_keep(old, new, text, policy), new.forms, repairs)
    bom = codecs.BOM_UTF8 * (before or b"").startswith(codecs.BOM_UTF8)
    if bool(bom) != after.startswith(codecs.BOM_UTF8):
        repairs += ("a removed BOM" if bom else "an added BOM",)
    data = bom + text.encode(errors="surrogateescape")
    return Diagnosis(data, repairs) if repairs else Diagnosis()


def _read_later(after: bytes, old: Reading, policy: Policy) -> Reading | None:
    """Read the new bytes, expecting the earlier words and the earlier code page."""
    new = read(after, policy, f"{old.text}\n{policy.action}")
    if new and old.is_sound and old.forms[0].is_legacy:
        if same := tuple(form for form in old.forms if form in new.forms):
            return Reading(same[0].decode(after), same)
        if _passes_for_utf8(after, old):
            return Reading(old.forms[0].decode(after), old.forms)
    return new


def _passes_for_utf8(after: bytes, old: Reading) -> bool:
    """Whether only earlier words are left, which may be valid UTF-8 by chance, as ASCII is."""
    try:
        return b"\0" not in after and words_in(old.forms[0].decode(after)) <= words_in(old.text)
    except UnicodeDecodeError:
        return False


def _read_together(
    before: bytes, old: Reading, after: bytes, new: Reading, policy: Policy
) -> tuple[Reading, Reading]:
    """Read both versions when the earlier one is mixed, or does not tell its code page."""
    if new.certain:
        again = read(before, policy, new.text) or old
        if not new.forms[0].is_legacy or again.is_sound:
            return again, new
    # Whatever the code page is, the same bytes are the same letters.
    return undecoded(before, old.forms), undecoded(after, new.forms)


def _wide_text_mixed_in(before: bytes | None, after: bytes) -> tuple[Fault, ...]:
    """PowerShell's `>>` appends UTF-16 to any file, which then passes for binary."""
    wide = _WIDE_TEXT.search(after)
    if not wide:
        return ()
    if before and b"\0" in before:
        is_mixed = after.startswith(before[:4])
    else:
        head = after[: wide.start()]
        head_is_text = b"\n" in head and not re.search(rb"[\x00-\x08\x0e-\x1a]", head[:-8])
        is_mixed = head_is_text and bool(before or after.endswith(b"\n\0"))
    line = after.count(b"\n", 0, wide.start()) + 1
    return (Fault(line, "mixes UTF-16 with another encoding"),) if is_mixed else ()


def _is_all_undecoded(reading: Reading) -> bool:
    """Whether it is in an unknown code page throughout, and not UTF-8 with some damage."""
    if reading.certain:
        return False
    words = words_in(reading.text)
    return sum(not _UNDECODED.search(word) for word in words) * 2 < len(words)


def _unreadable(old: Reading, new: Reading, policy: Policy) -> Fault | None:
    """The first new line that cannot be read the way the rest of the file is."""
    if new.certain or (policy.wants_samples and not old.text):
        return None
    edit = Edit(old.text, new.text, policy, markdown=False)
    in_code_page = _is_all_undecoded(old)
    for line in edit.added:
        words = [word for word in WORD.findall(line.text) if word not in edit.known]
        if in_code_page:
            if words and not _UNDECODED.search(line.text):
                return Fault(line.number, "is in UTF-8, but the file is in a legacy code page")
        elif found := next(filter(_UNDECODED.search, words), None):
            problem = "is not UTF-8, and its code page cannot be told with certainty"
            return Fault(line.number, problem, found)
    return None


def _line_end_of(text: str) -> str | None:
    """The one line end that the text uses throughout."""
    feeds = text.count(LF)
    if not feeds:
        return CR if text.count(CR) > 1 or text.endswith(CR) else None
    if CR + CRLF in text:
        return None
    return {0: LF, feeds: CRLF}.get(text.count(CRLF))


def _restore_line_ends(old: str, new: str, policy: Policy) -> tuple[str, tuple[str, ...]]:
    was, now = _line_end_of(old), _line_end_of(new)
    if was is None or now == was or now in policy.line_ends:
        return new, ()
    # The look-behind keeps a long run of CRs from being scanned once for each.
    text = re.sub(r"(?<!\r)\r*+\n", was, new.replace(CR, LF) if now == CR else new)
    return text, (f"line ends other than {_LINE_END_NAMES[was]}",) * (text != new)


def _without_stray_boms(old: str, new: str) -> str:
    """A BOM that was read as text ends up doubled, or at the start of a later line."""
    if "\ufeff" not in new or "\ufeff" in old:
        return new
    return re.sub(r"(?m)^\ufeff+", "", new)


def _forms_to_keep(old: Reading, new: Reading, text: str, policy: Policy) -> tuple[Form, ...]:
    """The forms that the file may be meant to have. None, when that cannot be told."""
    if asked := tuple(f for f in new.forms if f.name in policy.encodings and not f.partly_utf8):
        return asked
    if old.is_sound:
        return old.forms
    if _is_all_undecoded(old) and not text.isascii() and UTF8 not in policy.encodings:
        return ()
    return (Form(),)


def _save(
    text: str, after: bytes, keep: tuple[Form, ...], has: tuple[Form, ...], repairs: tuple[str, ...]
) -> Diagnosis:
    """Encode the mended text in the forms to keep, which must all give the same bytes."""
    unchanged = [form for form in has if form in keep]
    if unchanged and not repairs:
        return Diagnosis()
    versions: dict[bytes, Form] = {}
    fault = None
    for form in unchanged or keep:
        try:
            versions.setdefault(form.encode(text), form)
        except UnicodeEncodeError as error:
            problem = f"has a character that the file's encoding, {form}, cannot hold"
            fault = fault or Fault(text.count(LF, 0, error.start) + 1, problem, text[error.start])
    if len(versions) != 1:
        problem = f"is now in {has[0]}, and the legacy code page that it was in cannot be told"
        return Diagnosis(faults=(fault if fault and not versions else Fault(1, problem),))
    ((data, form),) = versions.items()
    if not unchanged:
        repairs = (_conversion(form, has[0]), *repairs)
    return Diagnosis(data, repairs) if data != after else Diagnosis()


def _conversion(was: Form, now: Form) -> str:
    if was.codec == now.codec and was.bom != now.bom:
        return "an added BOM" if now.bom else "a removed BOM"
    return f"a conversion from {was} to {now}"

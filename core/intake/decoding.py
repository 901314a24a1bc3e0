"""A file's bytes as text. The library names the encoding; where it is in doubt, the user does."""

import io
import re
import zlib
from contextlib import suppress
from itertools import islice

import chardet

from core.errors import OutfallError
from core.intake.inquiry import Choice, Inquiry

# What the preview offers. The command line takes any other name that Python knows.
_OFFERED = {
    "utf-8": "UTF-8",
    "gb18030": "Chinese (GBK)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "big5": "Traditional Chinese (Big5)",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_UNICODE, _LEGACY = ["ascii", "utf-8", "utf-8-sig", "utf-16"], ["gb18030", "cp1252"]
_LEAST_CONFIDENCE, _LEAST_LEAD = 0.001, 5  # a few words score low even in the right encoding, so the lead counts most
_CELL = re.compile(rb"(?:[\x80-\xff][\x40-\xff]?|[^\r\n\t,;|])+")  # a bar can be the second byte of a character
_MOST_LINES, _MOST_BYTES, _MOST_CELLS, _SHOWN = 2_000, 1_000_000, 300, 50


def text_of(content: bytes, inquiry: Inquiry) -> str:
    if content.count(b"\0", 0, 999) > 9 and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise not_a_table(inquiry.where)
    encoding = "ascii" if content.isascii() else _encoding(_telling_cells(content), inquiry)
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise OutfallError(
            f"{inquiry.where} is not text in the encoding {encoding} throughout. "
            "Save it as CSV UTF-8 or as an Excel workbook."
        ) from error


def not_a_table(name: str) -> OutfallError:
    return OutfallError(f"{name} is not a table of readings. Save or export it as CSV or as an Excel workbook.")


def _telling_cells(content: bytes) -> list[bytes]:
    """The cells that are not plain ASCII. Among all the digits of a table, the library would overlook them."""
    lines = b"".join(islice((line for line in io.BytesIO(content) if not line.isascii()), _MOST_LINES))
    return [cell for cell in dict.fromkeys(_CELL.findall(lines, 0, _MOST_BYTES)) if not cell.isascii()][:_MOST_CELLS]


def _encoding(cells: list[bytes], inquiry: Inquiry) -> str:
    """An answer is kept for files that begin with the same words, so the lab and SCADA may each have their own."""
    sample, key = b" ".join([*cells, b""]), f"encoding:{zlib.crc32(cells[0].translate(None, b'0123456789')):x}"
    best, *others = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_UNICODE + _LEGACY, no_match_encoding=None, compat_names=False
    )
    found, options = best["encoding"] or "", _spellings(sample)
    if found in ("utf-8-sig", "utf-16"):
        return found
    if not found and not options and not inquiry.answer(key):
        raise not_a_table(inquiry.where)
    is_sure = best["confidence"] >= max([_LEAST_CONFIDENCE, *(_LEAST_LEAD * other["confidence"] for other in others)])
    # One --encoding is given for all the files of an import, and says nothing against those that are in UTF-8.
    chosen = found if found == "utf-8" and key not in inquiry.given and not inquiry.remembered(key) else None
    chosen = chosen or inquiry.answer(key) or (found if is_sure or not options.keys() >= set(_LEGACY) else None)
    chosen = chosen or inquiry.ask(
        key, "its letters can be read in more than one way. Which spelling is right?", options
    )
    inquiry.log.choices.append(Choice(key, f"Text encoding: {_OFFERED.get(chosen, chosen)}", options, chosen))
    return chosen


def _spellings(sample: bytes) -> dict[str, str]:
    """How the file's first words look in each encoding that has such characters and spells them differently."""
    found: dict[str, str] = {}
    for encoding in _OFFERED:
        with suppress(UnicodeError):
            found.setdefault(sample.decode(encoding), encoding)
    return {encoding: f"{_OFFERED[encoding]}: {text[:_SHOWN].strip()}" for text, encoding in found.items()}

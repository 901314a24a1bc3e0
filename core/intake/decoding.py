"""A file's bytes as text. The library names the encoding, and the user may correct it."""

import zlib

import chardet

from core.errors import OutfallError
from core.intake.inquiry import Choice, Inquiry

# What the preview offers. The command line takes any other name that the library knows.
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
_UNICODE, _USUAL = ["utf-8", "utf-8-sig", "utf-16"], ["gb18030", "cp1252"]
_FIGURES_TO_SPACES = bytes.maketrans(b"0123456789.,;:-", b" " * 15)
_SHOWN = 50


def text_of(content: bytes, inquiry: Inquiry) -> str:
    """A correction is kept for files that begin with the same word, so the lab and SCADA may each have their own."""
    words, named = _foreign_words(content), inquiry.given.get("encoding")
    key = f"encoding:{zlib.crc32(words.partition(b' ')[0]):x}"
    try:
        found = chardet.detect(
            words,
            include_encodings=[*_UNICODE, *([named] if named else _USUAL)],
            no_match_encoding=named,
            compat_names=False,
        )["encoding"]
        encoding = inquiry.given.get(key) or (None if named else inquiry.remembered(key)) or found
        if encoding is None:
            raise not_a_table(inquiry.where)
        text = content.decode(encoding)
    except (ValueError, LookupError) as error:
        raise OutfallError(
            f"{inquiry.where} is not text in {f'the encoding {named}' if named else 'one encoding'} throughout. "
            "Save it as CSV UTF-8 or as an Excel workbook."
        ) from error
    if words and encoding not in ("utf-8-sig", "utf-16"):
        if named or key in inquiry.given:
            inquiry.settled[key] = encoding
        label = f"Text encoding: {_OFFERED.get(encoding, encoding)}"
        inquiry.log.choices.append(Choice(key, label, _spellings(words[:_SHOWN]), encoding))
    return text


def not_a_table(name: str) -> OutfallError:
    return OutfallError(f"{name} is not a table of readings. Save or export it as CSV or as an Excel workbook.")


def _foreign_words(content: bytes) -> bytes:
    """Those that are not plain ASCII. Among a table's figures, the library would overlook them."""
    words = [] if content.isascii() else dict.fromkeys(content.translate(_FIGURES_TO_SPACES).split())
    return b"".join(word + b" " for word in words if not word.isascii())


def _spellings(words: bytes) -> dict[str, str]:
    """How the file's first words look in each encoding that spells them differently."""
    found = {words.decode(encoding, errors="replace").rstrip("\ufffd "): encoding for encoding in reversed(_OFFERED)}
    return {
        encoding: f"{_OFFERED[encoding]}: {text}" for text, encoding in reversed(found.items()) if "\ufffd" not in text
    }

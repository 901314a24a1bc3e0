"""A file's bytes as sheets, whatever its name says it is."""

import gzip
import io
import zipfile
import zlib

from core.errors import OutfallError
from core.intake.delimited import read_text
from core.intake.inquiry import Inquiry
from core.intake.limits import MOST_BYTES, check_bytes
from core.intake.sheet import Sheet
from core.intake.workbook import check_extent, read_workbook

SUFFIXES = ("csv", "tsv", "txt", "dat", "data", "xlsx", "xlsm", "xls", "gz", "zip")
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def sheets_of(content: bytes, inquiry: Inquiry) -> list[Sheet]:
    name = inquiry.where
    check_bytes(name, len(content))
    try:
        content = _unpacked(name, content)
        is_workbook = content.startswith(_OLD_EXCEL) or _is_zipped_workbook(name, content)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise OutfallError(f"{name} is damaged, incomplete or locked. Save or copy it again.") from error
    if not content or content.isspace():
        raise OutfallError(f"{name} is empty.")
    return read_workbook(name, content, inquiry.log) if is_workbook else [read_text(content, inquiry)]


def _unpacked(name: str, content: bytes) -> bytes:
    """The file inside a .gz, or inside a .zip of one file."""
    if content.startswith(_GZIP):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MOST_BYTES + 1)
    elif content.startswith(_ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = [item for item in archive.infolist() if not item.is_dir() and "__MACOSX" not in item.filename]
        if len(members) == 1:
            check_bytes(name, members[0].file_size)
            content = archive.open(members[0]).read(MOST_BYTES + 1)
    check_bytes(name, len(content))
    return content


def _is_zipped_workbook(name: str, content: bytes) -> bool:
    if not content.startswith(_ZIP):
        return False
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_bytes(name, sum(member.file_size for member in archive.infolist()))
    if "xl/workbook.xml" not in archive.namelist():
        raise OutfallError(
            f"{name} is not an Excel workbook. Unpack it if it is an archive, or save it as XLSX or CSV."
        )
    check_extent(name, archive)
    return True

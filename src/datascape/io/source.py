"""From a file to its bytes: decompressed, within the limits and, for text, in UTF-8."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape._utils.messages import shown, warn
from datascape.io._limits import check_bytes

TEXT_FORMATS = ("csv", "orange", "arff", "json", "libsvm")
WORKBOOK_SUFFIXES = (".ods", ".xls", ".xlsb", ".xlsm", ".xlsx")
_TEXT_SUFFIXES = (
    ".arff",
    ".csv",
    ".dat",
    ".data",
    ".jsonl",
    ".keel",
    ".libsvm",
    ".svm",
    ".tab",
    ".tsv",
    ".txt",
)
SUFFIXES = (*_TEXT_SUFFIXES, ".parquet", ".pq", *WORKBOOK_SUFFIXES)

# A table has too few words to tell one code page from another: given all, chardet misreads most Western ones.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# What other scripts look like in Windows-1252: a word with no ASCII letter, or a run of three without one.
_NOT_WESTERN = r"[^\0-\x7f]{3}|(?<![\w'’])[^\0-\x7f]{2}(?![\w'’])"
_NOT_TEXT = "is not a text in Unicode or Windows-1252; name its encoding with --encoding, such as cp1251"
_COMPRESSIONS: dict[bytes, Callable] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_FOREIGN = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "is a workbook or a zip archive; save the sheet as CSV, or unpack it",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!|(?s:.{257})ustar": "is packed in a way that is not read; unpack it",
    rb"(?i)\s*<(!doctype|html|\?xml)": "is a web page or XML, not a table; download the raw file",
    rb"\s*\[\s*\[": "is JSON, but not a list of records; save it as CSV or as JSON lines",
    rb"version https://git-lfs": "is a Git LFS pointer, not the data; run `git lfs pull`",
}


def _unpacked(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zip") else path.name)


def suffix(path: Path) -> str:
    """The suffix of the file's format, in lower case: .csv for a.csv.gz too."""
    return _unpacked(path).suffix.lower()


def stem(path: Path) -> str:
    """The file's name without the suffixes of its format and compression."""
    return _unpacked(path).stem if suffix(path) in (*SUFFIXES, ".json") else _unpacked(path).name


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any error raised in the block."""
    try:
        yield
    except DatascapeError as error:
        raise DatascapeError(f"{path}: {error}") from None


def load(path: Path) -> bytes:
    """The content of a file or pipe, unpacked if it is in gzip, bzip2 or xz."""
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = _drain(file)
    except FileNotFoundError:
        raise DatascapeError("no such file") from None
    except OSError as error:
        raise DatascapeError(f"cannot be read: {error.strerror}") from None
    for signature, opener in _COMPRESSIONS.items():
        if re.match(signature, content):
            try:
                with opener(io.BytesIO(content)) as unpacked:
                    return _drain(unpacked)
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise DatascapeError(f"is a damaged {opener.__module__} file: {error}") from None
    return content


def _drain(file: io.BufferedIOBase) -> bytes:
    content = io.BytesIO()
    while block := file.read(2**24):
        content.write(block)
        check_bytes(content.tell())
    return content.getvalue()


def read_text(path: str | Path) -> str:
    """A text file in any usual encoding, with line feeds. Errors name the file."""
    with naming(path):
        return as_text(load(Path(path))).decode()


def _decode(content: bytes, stated: str | None) -> str:
    from chardet import detect

    encoding = stated or detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
    try:
        text = content.decode(encoding or "utf-8")
    except LookupError:
        raise DatascapeError(f"{encoding!r} is not a known text encoding") from None
    except UnicodeError:
        raise DatascapeError(f"is not a text in {stated}" if stated else _NOT_TEXT) from None
    if not stated and encoding == "Windows-1252" and (word := re.search(r"\w{0,9}[^\0-\x7f]\w*", text)):
        if re.search(_NOT_WESTERN, text):
            raise DatascapeError(_NOT_TEXT)
        warn(f"the text is read as Windows-1252, as in {shown(word[0])}; --encoding names another code page")
    return text


def as_text(content: bytes, encoding: str | None = None, certain: bool = False) -> bytes:
    """`content` in UTF-8, with no byte order mark, and with every line ending in a line feed.

    Unless it is `certain` to be a table, content that starts as another format does is refused.
    """
    for signature, message in _FOREIGN.items():
        if not certain and re.match(signature, content[:1024]):
            raise DatascapeError(message)
    if encoding or not content.isascii() or b"\0" in content.rstrip(b"\0"):
        content = _decode(content, encoding).encode()
    # Joined files hold a mark at each seam, and DOS ended a file with Ctrl-Z.
    content = content.replace(codecs.BOM_UTF8, b"").rstrip(b"\x1a\0")
    if b"\0" in content:
        raise DatascapeError(_NOT_TEXT)
    if not content or content.isspace():
        raise DatascapeError("is empty")
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content


def lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="\n")

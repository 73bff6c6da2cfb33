"""From a file to its bytes: decompressed, within the limits and, for text, in UTF-8."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from datascape._utils.errors import DatascapeError
from datascape.io._limits import check_bytes

SUFFIXES = (".arff", ".csv", ".dat", ".data", ".keel", ".parquet", ".pq", ".tab", ".tsv", ".txt")

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_FOREIGN = {
    rb"PK\x03\x04": "is a workbook or a zip archive; save the sheet as CSV, or unpack the archive",
    rb"\xd0\xcf\x11\xe0": "is an Excel workbook; save the sheet as CSV",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "is compressed, but not with gzip; unpack it first",
    rb"(?i)\s*<(!doctype|html|\?xml)": "is a web page or XML, not a table; download the raw file",
    rb'\s*(\[\s*[\[{]|(\[\s*)?\{\s*")': "is JSON, not a table; save it as CSV, ARFF or Parquet",
    rb"[+-]?\d+(?:[ \t]+\d+:[-+.\deE]+){2,}\s": "is in LIBSVM's format; save it as CSV or sparse ARFF",
    rb"version https://git-lfs": "is a Git LFS pointer, not the data; run `git lfs pull`",
}


def stem(path: Path) -> str:
    """The file's name without the suffixes of its format and compression."""
    for suffixes in ((".gz",), SUFFIXES):
        if path.suffix.lower() in suffixes:
            path = Path(path.stem)
    return path.name


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any error raised in the block."""
    try:
        yield
    except DatascapeError as error:
        raise DatascapeError(f"{path}: {error}") from None


def load(path: Path) -> bytes:
    """The content of a file or pipe, unpacked if it is gzipped."""
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            content = _drain(file)
    except FileNotFoundError:
        raise DatascapeError("no such file") from None
    except OSError as error:
        raise DatascapeError(f"cannot be read: {error.strerror}") from None
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as unpacked:
            return _drain(unpacked)
    except (OSError, EOFError, zlib.error) as error:
        raise DatascapeError(f"is a damaged gzip file: {error}") from None


def _drain(file: io.BufferedIOBase) -> bytes:
    content = io.BytesIO()
    while block := file.read(2**24):
        content.write(block)
        check_bytes(content.tell())
    return content.getvalue()


def _guess_encoding(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    head = content[:4096]
    for start, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[start::2].count(0) > len(head) / 4:
            return encoding
    if not content.isascii():
        for encoding in ("utf-8", "cp1252", "latin-1"):
            try:
                content.decode(encoding)
            except UnicodeDecodeError:
                continue
            return encoding
    return "utf-8"


def _refuse_foreign(content: bytes) -> None:
    for signature, message in _FOREIGN.items():
        if re.match(signature, content[:1024]):
            raise DatascapeError(message)


def as_text(content: bytes, encoding: str | None = None) -> bytes:
    """`content` in UTF-8, with no byte order mark, and with every line ending in a line feed."""
    _refuse_foreign(content)
    chosen = encoding or _guess_encoding(content)
    if encoding or chosen != "utf-8":
        try:
            content = content.decode(chosen).encode()
        except LookupError:
            raise DatascapeError(f"{chosen!r} is not a known text encoding") from None
        except UnicodeError:
            raise DatascapeError(f"is not text in {chosen}; name its encoding with --encoding") from None
    # Joined files hold a mark at each seam, and DOS ended a file with Ctrl-Z.
    content = content.replace(codecs.BOM_UTF8, b"").rstrip(b"\x1a\0")
    if b"\0" in content:
        raise DatascapeError("is not a text, gzip or Parquet file")
    if not content or content.isspace():
        raise DatascapeError("is empty")
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content


def lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="\n")

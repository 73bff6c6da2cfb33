"""The addresses of mirrors, which may hold a password. The Snakefile imports this, so it stays light."""

import re
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

_LOGIN = re.compile(
    r"""(
        (?<=://) [^/]*
        | (?<=://) [^/:@\[]* : (?!\d+/) .*  # a password with a bare slash; after a port, an @ is the path's
        | ^ [^/:@]+ : [^/\\]*               # the scheme was forgotten
    )@""",
    re.VERBOSE,
)


def is_web(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def locate(address: str | Path) -> Path | str:
    """A file or folder as a path, or an http(s) URL without its last slash."""
    address = str(address)
    if is_web(address):
        return address.rstrip("/")
    address = without_password(address)
    return Path(
        url2pathname(urlsplit(address).path) if address.startswith("file://") else address
    ).expanduser()


def without_password(address: str) -> str:
    """The address as it may be shown or stored. The user's name goes too, since it is often a token."""
    return _LOGIN.sub("", address, count=1)


def login(address: str) -> tuple[str, str] | None:
    """The name and password in an address, for basic authentication."""
    if not (found := _LOGIN.search(address)):
        return None
    name, _, password = found[1].partition(":")
    # requests sends each letter as its Latin-1 byte, and servers expect UTF-8.
    name, password = (unquote_to_bytes(part).decode("latin-1") for part in (name, password))
    return name, password

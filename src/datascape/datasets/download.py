"""Downloading a file, which is kept only once it is known to be good."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ReadTimeoutError
from urllib3.util import Retry

from datascape._utils.errors import DatascapeError
from datascape._utils.files import atomic_write
from datascape.datasets.mirrors import login, without_password

T = TypeVar("T")

RETRIES = 3
CONNECT_SECONDS, TIMEOUT_SECONDS = 10, 30
# A busy server may name a time to wait, in Retry-After.
LONGEST_WAIT_SECONDS = 120
_RETRY = Retry(
    RETRIES,
    backoff_factor=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    raise_on_status=False,
    retry_after_max=LONGEST_WAIT_SECONDS,
)


class NotFound(DatascapeError):
    """The server answered that it has no such file."""


def _cause(error: requests.RequestException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made"
    if isinstance(getattr(error.args[0], "reason", error.args[0]), ReadTimeoutError):
        return f"the server was silent for {TIMEOUT_SECONDS} s"
    return "no connection could be made" if isinstance(error, requests.ConnectionError) else str(error)


def download(label: str, url: str, cache: Path, name: str, check: Callable[[Path], T]) -> T:
    """Fetch `url` as the file `name` in `cache`, unless it is there, and return what `check` made of it.

    `check` raises a `DatascapeError` if the file is bad.
    """
    path, address = cache / name, without_password(url)
    with suppress(DatascapeError):
        return check(path)

    def failure(cause: str) -> str:
        advice = f"check the network, or name a mirror that holds {name} (--config mirror=FOLDER_OR_URL)"
        return f"{label}: {address} could not be downloaded: {cause}; {advice}"

    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        # `Retry` sees a request up to its headers. This loop is for a body that stalls, or is cut or wrong.
        for _ in range(RETRIES + 1):
            try:
                answer = session.get(address, auth=login(url), timeout=(CONNECT_SECONDS, TIMEOUT_SECONDS))
            except requests.exceptions.ChunkedEncodingError:
                cause = "the connection was cut"
                continue
            except requests.RequestException as error:
                cause = _cause(error)
                if isinstance(error.args[0], ReadTimeoutError):  # bare, it comes from the body
                    continue
                raise DatascapeError(failure(cause)) from None
            if not answer.ok:
                kind = NotFound if answer.status_code in (404, 410) else DatascapeError
                raise kind(failure(f"the server answered {answer.status_code}"))
            try:
                with atomic_write(path) as scratch:
                    scratch.write_bytes(answer.content)
                    return check(scratch)
            except DatascapeError as error:
                if isinstance(error.__cause__, OSError):
                    raise
                cause = f"what it sent {error}"
    raise DatascapeError(failure(cause))

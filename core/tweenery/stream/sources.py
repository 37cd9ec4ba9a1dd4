"""Where a stream's files come from: a web host, a folder, or memory. None gives anything from elsewhere."""

import re
import ssl
from collections.abc import Generator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Protocol

import httpx

from tweenery.errors import ReadError
from tweenery.stream import manifest as manifests

TIMEOUT = 8.0
"""Seconds without a byte."""

_CHUNK = 1 << 18
_MOST_REDIRECTS = 5
_LOOPBACK = "localhost", "127.0.0.1", "[::1]"
_PASSING_STATUSES = 408, 425, 429
_PLAIN_ANSWERS = "WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"
"""What OpenSSL makes of an answer in plain HTTP, in one version or another."""

Chunks = Generator[tuple[int, bytes], None, None]
"""Each with its place in the file."""


class PassingError(ReadError):
    """A fault that may be gone on the next try."""


class Source(Protocol):
    @property
    def is_remote(self) -> bool: ...

    def chunks(self, name: str, start: int = 0) -> Chunks:
        """Of a file, from `start` on if that can be had, or else from 0. A `ReadError` gives the cause."""

    def close(self) -> None: ...


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def read_manifest(source: Source) -> manifests.Manifest:
    content = bytearray()
    with closing(source.chunks(manifests.NAME)) as chunks:
        for _, chunk in chunks:
            content += chunk
            if len(content) > manifests.MOST_BYTES:
                raise ReadError(f"{manifests.NAME} is larger than {manifests.MOST_BYTES >> 20} MiB")
    return manifests.decoded(bytes(content))


class MemorySource:
    is_remote = False

    def __init__(self, manifest: manifests.Manifest, files: Mapping[str, bytes]) -> None:
        self._files = {file + manifests.SUFFIX: content for file, content in files.items()}
        self._files[manifests.NAME] = manifests.encoded(manifest)

    def chunks(self, name: str, start: int = 0) -> Chunks:
        yield 0, self._files[name]

    def close(self) -> None:
        pass


class FolderSource:
    is_remote = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()

    def chunks(self, name: str, start: int = 0) -> Chunks:
        try:
            if (path := (self._folder / name).resolve()).parent != self._folder:
                raise ReadError(f"{name} is a link to somewhere outside the stream's folder")
            if not path.is_file():
                raise ReadError(f"{name} is missing")
            with path.open("rb") as file:
                while chunk := file.read(_CHUNK):
                    yield file.tell() - len(chunk), chunk
        except (OSError, RuntimeError) as error:
            raise ReadError(f"{name} cannot be read: {error}") from error

    def close(self) -> None:
        pass


class WebSource:
    """Only the manifest may be redirected to another address, which is then that of the stream."""

    is_remote = True

    def __init__(self, address: str) -> None:
        try:
            url = httpx.URL(address)
            folder = url.raw_path.partition(b"?")[0].removesuffix(manifests.NAME.encode()).rstrip(b"/")
            self._base = url.copy_with(
                raw_path=folder + b"/" + (b"?" + url.query) * bool(url.query), fragment=None
            )
        except httpx.InvalidURL as error:
            raise ReadError(f"this is not an address: {error}") from error
        headers = {"Accept-Encoding": "identity"}  # Sizes and ranges are then those of the files.
        direct = {f"all://{host}": None for host in _LOOPBACK}  # No proxy could reach these.
        try:
            self._client = httpx.Client(headers=headers, timeout=TIMEOUT, mounts=direct)
        except OSError as error:
            raise ReadError("no certificates can be read from the file that SSL_CERT_FILE names") from error

    def chunks(self, name: str, start: int = 0) -> Chunks:
        try:
            with closing(self._answer(name, start)) as answer:
                at = _first_byte(answer, name)
                for chunk in answer.iter_raw():
                    yield at, chunk
                    at += len(chunk)
        except (httpx.UnsupportedProtocol, httpx.InvalidURL, UnicodeError) as error:
            raise ReadError(f"this is not an address: {error}") from error
        except httpx.HTTPError as error:
            if refusal := _refusal_behind(error):
                raise ReadError(f"{name} cannot be fetched: {refusal}") from error
            raise PassingError(f"{name} cannot be fetched: {error or type(error).__name__}") from error

    def close(self) -> None:
        self._client.close()

    def _answer(self, name: str, start: int) -> httpx.Response:
        is_manifest = name == manifests.NAME
        headers = (
            {"Cache-Control": "no-cache"} if is_manifest else {"Range": f"bytes={start}-"} if start else {}
        )
        request = self._client.build_request("GET", self._within(name), headers=headers)
        for _ in range(_MOST_REDIRECTS):
            answer = self._client.send(request, stream=True)
            if answer.next_request is None:
                if is_manifest:
                    self._base = request.url.join(".").copy_with(query=request.url.query or None)
                return answer
            answer.close()
            request = answer.next_request
            if not is_manifest and not str(request.url).startswith(str(self._base.join("."))):
                raise ReadError(f"{name} is redirected to somewhere outside the stream's address")
        raise ReadError(f"{name} is redirected too often")

    def _within(self, name: str) -> httpx.URL:
        """A query, such as a key, goes with every file."""
        return self._base.join(name).copy_with(query=self._base.query or None)


def _refusal_behind(error: BaseException | None) -> str | None:
    """Why there can be no secure connection, if another try would not change that."""
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"the server's certificate is not trusted ({error.verify_message.rstrip('.')})"
    if getattr(error, "reason", None) in _PLAIN_ANSWERS:
        return "the server does not speak HTTPS at this address"
    return None


def _first_byte(answer: httpx.Response, name: str) -> int:
    status = f"{answer.status_code} {httpx.codes.get_reason_phrase(answer.status_code)}".strip()
    if answer.is_server_error or answer.status_code in _PASSING_STATUSES:
        raise PassingError(f"{name} cannot be fetched: the server says {status}")
    if answer.status_code == httpx.codes.PARTIAL_CONTENT:
        if (found := re.match(r"bytes (\d{1,18})-", answer.headers.get("Content-Range", ""))) is None:
            raise PassingError(f"{name} cannot be fetched: the server sends an unknown part of it")
        return int(found[1])
    if answer.status_code != httpx.codes.OK:
        is_missing = answer.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE)
        raise ReadError(
            f"{name} {'is missing' if is_missing else 'cannot be fetched'}: the server says {status}"
        )
    return 0

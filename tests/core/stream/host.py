"""A web host on loopback, as slow and as faulty as a test wants it."""

import socket
import ssl
import struct
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_CHUNK = 2048


class Host(ThreadingHTTPServer):
    """It serves `folder` under /film/. `faults` has, by file, what befalls each request in turn."""

    def __init__(self, folder, rate):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.rate, self.ranges = folder, rate, True
        self.faults, self.requests = {}, []
        self.address = f"http://127.0.0.1:{self.server_port}/film"

    def handle_error(self, request, client_address):
        """A player may hang up whenever it likes."""


def self_signed(path):
    """A certificate for loopback, in one file with its key."""
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=host -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", path, "-out", path], check=True, capture_output=True)
    return path


@contextmanager
def hosting(folder, rate=None, certificate=None):
    with Host(folder, rate) as host:
        if certificate is not None:
            (secure := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate)
            host.socket = secure.wrap_socket(host.socket, server_side=True)
            host.address = host.address.replace("http", "https")
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        host, name = self.server, self.path.removeprefix("/film/")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * host.ranges
        host.requests.append((name, start))
        fault = host.faults[name].pop(0) if host.faults.get(name) else None
        if isinstance(fault, int) or not (host.folder / name).is_file():
            return self._head(fault or 404, 0)
        if fault == "elsewhere":
            return self._head(302, 0, Location=f"/other/{name}")
        content = (host.folder / name).read_bytes()
        content = {"wrong": content[::-1], "endless": content * 50}.get(fault, content)
        part = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"} if start else {}
        self._head(206 if start else 200, len(content) - start, **part)
        self._send(content[start : (start + len(content)) // 2 if fault in ("reset", "silent") else None])
        if fault in ("reset", "silent"):
            time.sleep(0.05 if fault == "reset" else 0.6)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
        return None

    def log_message(self, *_):
        pass

    def _head(self, status, length, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, content):
        due = time.monotonic()
        with suppress(OSError):
            for at in range(0, len(content), _CHUNK):
                due += len(content[at : at + _CHUNK]) / (self.server.rate or 1e12)
                time.sleep(max(due - time.monotonic(), 0))
                self.wfile.write(content[at : at + _CHUNK])

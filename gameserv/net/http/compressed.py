"""A body that never changes, compressed once and answered from memory."""

import gzip
import hashlib

from gameserv.net.http.answers import answer, set_headers
from gameserv.net.http.reading import accepts_gzip, is_cached
from gameserv.net.http.request import Request


class Compressed:
    def __init__(self, body: bytes, content_type: bytes) -> None:
        self._body = gzip.compress(body, mtime=0)
        self._tag = b'W/"%s"' % hashlib.sha256(self._body).hexdigest()[:20].encode()
        self._content_type = content_type

    def answer(self, request: Request) -> bytes:
        body = self._body
        headers = {
            b"ETag": self._tag,
            b"Cache-Control": b"no-cache",
            b"Vary": b"Accept-Encoding",
        }
        if is_cached(request, self._tag):
            request.setResponseCode(304)
            body = b""
        else:
            if accepts_gzip(request):
                headers[b"Content-Encoding"] = b"gzip"
            else:
                body = gzip.decompress(body)
            answer(request, body, content_type=self._content_type)
        set_headers(request, headers)
        return body

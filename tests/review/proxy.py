"""A small reverse proxy on loopback. As nginx does by default, it replaces the Host header."""

from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Forward(BaseHTTPRequestHandler):
    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        del self.headers["Host"]
        with closing(HTTPConnection("127.0.0.1", self.server.upstream)) as app:
            app.request(self.command, self.path, body, dict(self.headers))
            reply = app.getresponse()
            self.send_response_only(reply.status)
            for header in reply.getheaders():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply.read())

    do_GET = do_HEAD = do_POST = forward


class Proxy(ThreadingHTTPServer):
    upstream = None  # the app's port

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Forward)

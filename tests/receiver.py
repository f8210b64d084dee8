"""A webhook endpoint on loopback."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

from standardwebhooks import Webhook

from tiltgrid.erp.webhooks import dispatcher, endpoints


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.requests.append((self.path, dict(self.headers), body))
        status = self.server.answer(json.loads(body), self)
        if status == 204:
            self.server.accepted.append(
                Webhook(self.server.secret).verify(body, dict(self.headers))
            )
        if status:
            self.send_response(status)
            self.send_header("location", "/elsewhere")
            self.send_header("content-length", "0")
            self.end_headers()

    def log_message(self, *_):
        pass


class Hook(ThreadingHTTPServer):
    """`answer` gives the status for an event. `accepted` are those whose signature held."""

    request_queue_size = 64

    def __init__(self, answer=lambda event, handler: 204):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests, self.accepted = answer, [], []
        self.url, self.secret = f"http://127.0.0.1:{self.server_port}/hook", None
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """A sender that has given up is no fault here, and a bad signature shows in `accepted`."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Receiver(Hook):
    """A hook that is registered in `books`."""

    def __init__(self, books, *answer):
        super().__init__(*answer)
        self.endpoint = books.do(endpoints.register, self.url)
        self.secret = self.endpoint.secret


@contextmanager
def dispatching(database, replicas=1):
    stop = Event()
    threads = [Thread(target=dispatcher.run, args=(database, stop)) for _ in range(replicas)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()

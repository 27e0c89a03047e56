"""A stand-in for an OpenAI-compatible server on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

STORY = (
    " walking home along the river when the rain began. She pulled her coat tight, and ran for the"
    " old mill. Nobody had lived there since the flood. A lamp was burning in the upper window all"
    " the same, and somebody had left the door ajar. She stood on the step for a long while before"
    " she dared to knock. At last a slow voice told her to come in and shut it behind her."
)


class ModelServer:
    """`answer` is a text, a (status, headers, body), or a function of the request's handler."""

    def __init__(self):
        self.answer, self.requests = STORY, []
        self.asked = threading.Semaphore(0)
        self.released = threading.Event()

    def hang(self, handler):
        self.released.wait()
        return STORY

    def drip(self, handler):
        """An answer that never ends, nor pauses for long enough to trip a socket's timeout."""
        handler.send_response(200)
        handler.end_headers()
        while not self.released.wait(0.01):
            handler.wfile.write(b" ")

    @contextmanager
    def serving(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                with suppress(ConnectionError):
                    stand_in._respond(self)

            def log_message(self, *arguments):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as self._server:
            self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
            threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield self
            finally:
                self.stop()

    def stop(self):
        self.released.set()
        self._server.shutdown()
        self._server.socket.close()

    def _respond(self, handler):
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        self.requests.append(SimpleNamespace(path=handler.path, headers=handler.headers, body=body))
        self.asked.release()
        answer = self.answer(handler) if callable(self.answer) else self.answer
        if isinstance(answer, str):
            choice = {"message": {"content": answer}} if "messages" in body else {"text": answer}
            answer = 200, {}, json.dumps({"choices": [choice]})
        if answer:
            status, headers, content = answer
            handler.send_response(status)
            for header in headers.items():
                handler.send_header(*header)
            handler.end_headers()
            handler.wfile.write(content.encode())

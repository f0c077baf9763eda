"""A loopback mail server that keeps what it is sent."""

import email
import email.policy
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer


class MailServer(ThreadingTCPServer):
    """With a `refusal`, such as "550 No such user", it answers that to every recipient."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.port = self.server_address[1]
        self.messages = []
        self.refusal = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Session(StreamRequestHandler):
    def handle(self):
        self.say("220 synthetic")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.say("354 go on")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                message = email.message_from_bytes(data, policy=email.policy.default)
                self.server.messages.append(message)
            replies = {
                b"EHLO": "250-synthetic\r\n250 AUTH PLAIN",
                b"AUTH": "235 welcome",
                b"RCPT": self.server.refusal,
                b"QUIT": "221 bye",
            }
            self.say(replies.get(verb) or "250 ok")

    def say(self, text):
        self.wfile.write(f"{text}\r\n".encode())

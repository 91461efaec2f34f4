"""A push service on loopback, with the browsers behind it. It shares no code with the site's sender.

It checks each request as RFC 8030 and RFC 8292 ask, and decrypts it by RFC 8291.
"""

import base64
import json
import re
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

SUBJECT = "mailto:host@example.org"

# A real subscription would call the browser maker's service, so the page gets one of the stand-in's.
_PUSH_MANAGER = """(given) => {
  if (!window.PushManager) return;
  const state = (name) => localStorage.getItem(`stand-in.${name}`);
  Object.defineProperty(Notification, "permission", { get: () => state("permission") ?? "default" });
  Notification.requestPermission = async () => {
    localStorage.setItem("stand-in.permission", "granted");
    return "granted";
  };
  const subscription = () => state("key") && {
    endpoint: given.endpoint,
    options: { applicationServerKey: Uint8Array.from(JSON.parse(state("key"))).buffer },
    toJSON: () => given,
    unsubscribe: async () => localStorage.removeItem("stand-in.key"),
  };
  PushManager.prototype.getSubscription = async () => subscription();
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.setItem("stand-in.key", JSON.stringify([...applicationServerKey]));
    return subscription();
  };
}"""


def _encode(raw):
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def _decode(text):
    return base64.urlsafe_b64decode(text + "==")


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


def _derive(length, salt, info, secret):
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)


@dataclass
class Push:
    message: dict
    headers: dict
    claims: dict
    site_key: str


class Device:
    """One browser's subscription. `pushes` are those accepted, and `requests` counts every try."""

    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _encode(self._public), "auth": _encode(self._auth)}
        self.subscription = {"endpoint": endpoint, "expirationTime": None, "keys": keys}
        self.pushes, self.requests = [], 0
        # The next answers, each a status and headers, before it goes back to 201.
        self.answers = deque()

    def decrypt(self, body):
        salt, sender, record = body[:16], body[21:86], body[86:]
        assert body[20] == 65 and len(record) <= int.from_bytes(body[16:20])
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        secret = _derive(32, self._auth, b"WebPush: info\0" + self._public + sender, shared)
        key = _derive(16, salt, b"Content-Encoding: aes128gcm\0", secret)
        nonce = _derive(12, salt, b"Content-Encoding: nonce\0", secret)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return json.loads(padded[:-1])

    def install(self, page):
        """From its next load on, the page's browser subscribes as this device when it is asked to."""
        page.context.add_init_script(f"({_PUSH_MANAGER})({json.dumps(self.subscription)})")


class PushService:
    """`with PushService() as service:` listens at `service.url`, and ends by failing on any bad request."""

    def __enter__(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                service.answering.wait(30)
                try:
                    status, headers = service._take(self.path, self.headers, body)
                except Exception as fault:
                    service.faults.append(fault)
                    status, headers = 400, {}
                self.send_response(status)
                for name, value in {**headers, "Content-Length": "0"}.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.env = {"PUNK_PUSH_SERVICES": self.url, "PUNK_PUSH_SUBJECT": SUBJECT}
        self._devices, self.faults, self.answering = {}, [], threading.Event()
        self.answering.set()
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()
        assert not self.faults

    def device(self):
        path = f"/push/{secrets.token_urlsafe()}"
        self._devices[path] = Device(self.url + path)
        return self._devices[path]

    def _take(self, path, headers, body):
        device = self._devices[path]
        device.requests += 1
        token, site_key = re.fullmatch(r"vapid t=([\w.-]+), ?k=([\w-]+)", headers["Authorization"]).groups()
        signed, _, signature = token.rpartition(".")
        r, s = int.from_bytes(_decode(signature)[:32]), int.from_bytes(_decode(signature)[32:])
        _point(_decode(site_key)).verify(
            encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256())
        )
        header, claims = (json.loads(_decode(part)) for part in signed.split("."))
        assert header["alg"] == "ES256" and claims["aud"] == self.url
        assert time.time() < claims["exp"] <= time.time() + 86400
        assert claims["sub"].startswith(("mailto:", "https://")) and "localhost" not in claims["sub"]
        assert headers["Content-Encoding"] == "aes128gcm" and len(body) <= 4096
        assert headers["TTL"].isdecimal() and re.fullmatch(r"[\w-]{1,32}", headers["Topic"], re.ASCII)
        assert headers["Urgency"] in ("very-low", "low", "normal", "high")
        push = Push(device.decrypt(body), dict(headers), claims, site_key)
        if device.answers:
            return device.answers.popleft()
        device.pushes.append(push)
        return 201, {}

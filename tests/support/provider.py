"""An OpenID Connect provider on loopback, strict with its client, that a test can make misbehave."""

import base64
import hashlib
import json
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "seatwise", "s3cret+with/odd:signs"
ABSENT = object()  # as a value, leaves its key out
Fields = dict[str, Any]


@cache
def rsa_key(name: str) -> RSAKey:
    return RSAKey.generate_key(2048, {"kid": name})


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def present(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value is not ABSENT}


@dataclass
class Answer:
    body: Any = ""  # text, or else JSON
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    seconds_before: float = 0
    seconds_per_byte: float = 0


class Provider:
    """It signs in `person` without asking. The other dictionaries override parts of its answers."""

    def __init__(self) -> None:
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.provider = self  # type: ignore[attr-defined]
        self.url = self.issuer = f"http://127.0.0.1:{self.server.server_port}"
        self.person: Fields = {"sub": "subject-1", "email": "member@example.edu", "email_verified": True}
        self.discovery: Fields = {}
        self.callback: Fields = {}
        self.token: Fields = {}
        self.id_token: Fields = {}
        self.userinfo: Fields = {}
        self.answers: dict[str, Answer] = {}  # whole answers, by the last part of the path
        self.seconds_ahead = 0
        self.secret_method = "client_secret_post"
        self.unknown_client = Answer({"error": "invalid_client"}, 401)
        self.algorithm = "RS256"
        self.signing_key: Any = rsa_key("first")
        self.published_keys = [self.signing_key.as_dict(private=False)]
        self.authorizations: dict[str, Fields] = {}  # by code, until it is redeemed
        self.access_token = secrets.token_urlsafe()
        self.stopped = threading.Event()

    def __enter__(self) -> Provider:
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.stopped.set()
        self.server.shutdown()
        self.server.server_close()

    def sign(self, claims: Fields) -> str:
        header = present({"alg": self.algorithm, "kid": self.signing_key.kid or ABSENT})
        if self.algorithm == "none":
            return f"{base64url(json.dumps(header).encode())}.{base64url(json.dumps(claims).encode())}."
        return jwt.encode(header, claims, self.signing_key, [self.algorithm])

    def answer(self, endpoint: str, fields: Fields, authorization: str) -> Answer:
        endpoints: dict[str, Callable[[], Answer]] = {
            "openid-configuration": lambda: Answer(self.discovery_document()),
            "authorize": lambda: self._authorize(fields),
            "token": lambda: self._redeem(fields, authorization),
            "userinfo": lambda: self._describe(authorization),
            "keys": lambda: Answer({"keys": self.published_keys}),
        }
        return self.answers.get(endpoint) or endpoints.get(endpoint, lambda: Answer(status=404))()

    def discovery_document(self) -> Fields:
        document = {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
            "id_token_signing_alg_values_supported": ["RS256", self.algorithm],
            "token_endpoint_auth_methods_supported": [self.secret_method],
        }
        return present(document | self.discovery)

    def _authorize(self, query: Fields) -> Answer:
        if (query["client_id"], query["response_type"], query["code_challenge_method"]) != (CLIENT_ID, "code", "S256"):
            return Answer(status=400)
        code = secrets.token_urlsafe()
        self.authorizations[code] = query
        callback = present({"code": code, "state": query["state"]} | self.callback)
        return Answer(status=302, headers={"Location": f"{query['redirect_uri']}?{urlencode(callback)}"})

    def _knows_client(self, form: Fields, authorization: str) -> bool:
        if self.secret_method == "client_secret_post":
            return (form.get("client_id"), form.get("client_secret")) == (CLIENT_ID, CLIENT_SECRET)
        credentials = base64.b64decode(authorization.removeprefix("Basic ")).decode().split(":")
        return [unquote_plus(part) for part in credentials] == [CLIENT_ID, CLIENT_SECRET]

    def _redeem(self, form: Fields, authorization: str) -> Answer:
        if not self._knows_client(form, authorization):
            return self.unknown_client
        query = self.authorizations.pop(form.get("code", ""), None)
        challenge = base64url(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        if not query or (query["code_challenge"], query["redirect_uri"]) != (challenge, form["redirect_uri"]):
            return Answer({"error": "invalid_grant"}, 400)
        now = int(time.time()) + self.seconds_ahead
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "nbf": now, "exp": now + 300}
        claims |= {"nonce": query["nonce"]} | self.person | self.id_token
        if "profile" not in query["scope"].split():
            claims["preferred_username"] = ABSENT
        token = {"access_token": self.access_token, "token_type": "Bearer", "expires_in": 3600}
        return Answer(present(token | {"id_token": self.sign(present(claims))} | self.token))

    def _describe(self, authorization: str) -> Answer:
        if authorization != f"Bearer {self.access_token}":
            return Answer(status=401)
        return Answer(present(self.person | self.userinfo))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._respond(urlsplit(self.path).query)

    def do_POST(self) -> None:
        self._respond(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def _respond(self, encoded_fields: str) -> None:
        provider: Provider = self.server.provider  # type: ignore[attr-defined]
        endpoint = urlsplit(self.path).path.rpartition("/")[2]
        answer = provider.answer(endpoint, dict(parse_qsl(encoded_fields)), self.headers.get("Authorization", ""))
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))} | answer.headers
        provider.stopped.wait(answer.seconds_before)
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [bytes([byte]) for byte in body] if answer.seconds_per_byte else [body]:
                self.wfile.write(piece)
                provider.stopped.wait(answer.seconds_per_byte)

    def log_message(self, *arguments: Any) -> None:
        pass

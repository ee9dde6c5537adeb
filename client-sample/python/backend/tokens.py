"""Signs the tokens that Baize accepts, which are JWTs with HS256."""

import base64
import hmac
import json
import time


def sign(secret: bytes, role: str, subject: str, table: str, seconds: int) -> str:
    """Returns a token that gives the subject a role at one table, for so many seconds."""
    header = {"alg": "HS256", "typ": "JWT"}
    claims = {"sub": subject, "role": role, "tables": [table], "exp": int(time.time()) + seconds}
    signed = encode(json.dumps(header).encode()) + "." + encode(json.dumps(claims).encode())
    return signed + "." + encode(hmac.digest(secret, signed.encode(), "sha256"))


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")

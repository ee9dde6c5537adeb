import time

import jwt

SECRET = "the house always wins, in the long run"


def sign(role, subject="ann", tables=("*",), seconds=3600, secret=SECRET, algorithm="HS256"):
    """A token as a game's back end makes it, with PyJWT."""
    claims = {"sub": subject, "role": role, "tables": list(tables), "exp": time.time() + seconds}
    return jwt.encode(claims, secret, algorithm)

"""Sends requests to Baize's `POST /v1/request`, as docs/http.md describes it."""

import http.client
import itertools
import json
from contextlib import closing
from typing import Any, Callable
from urllib.parse import urlsplit

Json = dict[str, Any]

TIMEOUT_SECONDS = 10


class TryAgain(Exception):
    """There was no answer, or the server cannot give one now. A command may have been applied."""


class Refused(Exception):
    """The server refused the request, and this try changed nothing."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


class Baize:
    """A server, or the nodes of a cluster. Each request is sent once: the caller tries again."""

    def __init__(self, urls: list[str], make_token: Callable[[], str]) -> None:
        self._urls = itertools.cycle(urls)
        self._url = next(self._urls)
        self._make_token = make_token

    def call(self, request: Json) -> Json:
        """Returns the reply to an accepted request. Its 64-bit integers are strings."""
        try:
            response, body = self._post(json.dumps(request))
        except (OSError, http.client.HTTPException) as error:
            failed, self._url = self._url, next(self._urls)
            raise TryAgain(f"no reply from {failed}: {error}") from error

        if response.status == 200:
            reply: Json = json.loads(body)
            return reply
        if response.status == 421:
            self._follow(response.getheader("Location", ""))
            raise TryAgain(f"the table is served at {self._url}")
        if response.status == 429:
            raise TryAgain("the server is limiting our requests")
        if response.status == 408 or response.status >= 500:
            # This can come from a proxy, so the body need not be a reply.
            failed, self._url = self._url, next(self._urls)
            raise TryAgain(f"status {response.status} from {failed}")
        if response.headers.get_content_type() != "application/json":
            raise Refused(f"status {response.status}", f"{self._url} did not answer as Baize does")
        refusal = json.loads(body)["refusal"]
        raise Refused(refusal["code"], refusal["message"])

    def _follow(self, owner_url: str) -> None:
        """Turns to the table's owner, unless that would send the token without the TLS it had."""
        if urlsplit(owner_url).scheme in ("https", urlsplit(self._url).scheme):
            self._url = owner_url
        else:
            self._url = next(self._urls)

    def _post(self, body: str) -> tuple[http.client.HTTPResponse, bytes]:
        url = urlsplit(self._url)
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        with closing(kind(url.netloc, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("POST", url.path, body, {
                "Authorization": "Bearer " + self._make_token(),
                "Content-Type": "application/json"})
            response = connection.getresponse()
            return response, response.read()

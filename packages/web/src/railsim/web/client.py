"""One client for a service: it retries with back-off, and all its threads heed `Retry-After`."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from importlib.metadata import version

import httpx

USER_AGENT = f"railsim/{version('railsim-web')}"
_WORTH_RETRYING = frozenset({408, 425, 429, 500, 502, 503, 504})
_LONGEST_WAIT = 60.0
_GLANCE = 0.05  # s between two looks at whether to stop


class WebError(Exception):
    """The text names the host and never the whole address, which may hold a key.

    `status` is `None` if no answer came. `body` is that of an answer with an error status.
    """

    def __init__(self, text: str, status: int | None = None, body: bytes = b"") -> None:
        super().__init__(text)
        self.status, self.body = status, body


class TooLargeError(WebError):
    """The answer is longer than the caller allows."""


class StoppedError(WebError):
    """The client was closed, or its caller asked it to stop."""


class Client:
    """`timeout` in seconds is for one whole attempt. `interval` is the least between two requests.

    The pause before a retry starts at `back_off` seconds and doubles. Threads may share a client.
    """

    def __init__(
        self,
        *,
        user_agent: str = USER_AGENT,
        timeout: float = 15.0,
        retries: int = 2,
        interval: float = 0.0,
        back_off: float = 0.5,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self._user_agent, self._timeout, self._retries = user_agent, timeout, retries
        self._interval, self._back_off, self._should_stop = interval, back_off, should_stop
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._not_before: dict[str, float] = {}

    @cached_property
    def _http(self) -> httpx.Client:
        """Made on first use, since loading the certificates would hold up a frame."""
        agent = self._user_agent.encode("ascii", "replace").decode()
        return httpx.Client(
            headers={"User-Agent": agent}, timeout=self._timeout, follow_redirects=True
        )

    def close(self) -> None:
        """Requests under way end with `StoppedError`."""
        self._closed.set()
        if "_http" in vars(self):
            self._http.close()

    def get(self, address: str, query: Mapping[str, str] | None = None, *, limit: int) -> bytes:
        """The body, of at most `limit` bytes. `query` is added to the address's own."""
        try:
            url = httpx.URL(address)
            url = url.copy_merge_params(query) if query else url
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise WebError("the address must begin with http:// or https:// and a host's name")
        for attempt in range(self._retries):
            try:
                return self._attempt(url, limit)
            except (TooLargeError, StoppedError):
                raise
            except WebError as error:
                if error.status is not None and error.status not in _WORTH_RETRYING:
                    raise
            self._sleep(min(self._back_off * 2**attempt, _LONGEST_WAIT))
        return self._attempt(url, limit)

    def _attempt(self, url: httpx.URL, limit: int) -> bytes:
        host = url.netloc.decode()
        self._await_turn(host)
        # A socket that waits cannot be woken, so it waits on a thread that can be left behind.
        outcome = Future[bytes]()

        def ask() -> None:
            try:
                outcome.set_result(self._ask(url, host, limit))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=ask, name="request", daemon=True).start()
        while not wait([outcome], _GLANCE).done:
            self._sleep(0)
        return outcome.result()

    def _ask(self, url: httpx.URL, host: str, limit: int) -> bytes:
        deadline, body = time.monotonic() + self._timeout, bytearray()
        with self._lock:
            http = self._http
        try:
            with http.stream("GET", url) as response:
                status = response.status_code
                if status in (429, 503):
                    self._hold_off(host, response.headers.get("Retry-After", ""))
                for chunk in response.iter_bytes():
                    body += chunk
                    self._sleep(0)
                    if len(body) > limit:
                        raise TooLargeError(f"{host} sent more than {limit:,} bytes", status)
                    # httpx times each read, so a server that drips would never time out.
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            raise WebError(f"{host} did not answer within {self._timeout:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, RuntimeError, ValueError) as error:
            self._sleep(0)
            raise WebError(f"{host} cannot be reached: {error or type(error).__name__}") from None
        if not response.is_success:
            phrase = httpx.codes.get_reason_phrase(status)
            raise WebError(f"{host} answered {status} {phrase}".strip(), status, bytes(body))
        return bytes(body)

    def _await_turn(self, host: str) -> None:
        while True:
            self._sleep(0)
            with self._lock:
                now = time.monotonic()
                pause = self._not_before.get(host, now) - now
                if pause <= 0:
                    self._not_before[host] = now + self._interval
                    return
            if pause > _LONGEST_WAIT:
                raise WebError(f"{host} is busy, and asks to be left alone for {pause:.0f} s", 429)
            self._sleep(pause)

    def _hold_off(self, host: str, retry_after: str) -> None:
        try:
            if retry_after.strip().isdecimal():
                seconds = float(retry_after)
            else:
                seconds = (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
        except (TypeError, ValueError):
            seconds = self._back_off
        with self._lock:
            self._not_before[host] = max(self._not_before[host], time.monotonic() + seconds)

    def _sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not (self._closed.is_set() or self._should_stop()):
            if (left := end - time.monotonic()) <= 0:
                return
            self._closed.wait(min(left, _GLANCE))
        raise StoppedError("stopped")

import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from railsim.web import Client, StoppedError, TooLargeError, WebError


def in_turn(*replies):
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def test_it_names_itself_and_adds_the_query_to_the_address_s_own(serve):
    server = serve(lambda _: b"yes")
    client = Client(user_agent="tester/1")
    assert client.get(f"{server.address}/a?map=b", {"q": "Tor & Tür"}, limit=10) == b"yes"
    (request,) = server.requests
    assert request.headers["User-Agent"] == "tester/1"
    assert request.query == {"map": "b", "q": "Tor & Tür"}


def test_a_failing_server_is_tried_again_after_pauses_that_double(serve):
    server = serve(in_turn((500, b"", {}), (502, b"", {}), b"at last"))
    assert Client(retries=2, back_off=0.1).get(server.address, limit=10) == b"at last"
    first, second, third = (request.time for request in server.requests)
    assert second - first >= 0.1
    assert third - second >= 0.2


def test_a_refusal_is_not_tried_again_and_its_message_keeps_the_key_secret(serve):
    server = serve(lambda _: (403, b"no", {}))
    with pytest.raises(WebError, match="answered 403 Forbidden") as refusal:
        Client().get(f"{server.address}/secret?key=secret", limit=10)
    assert "secret" not in str(refusal.value)
    assert len(server.requests) == 1


def test_retry_after_is_waited_for(serve):
    server = serve(in_turn((429, b"", {"Retry-After": "1"}), b"now"))
    assert Client(back_off=0).get(server.address, limit=10) == b"now"
    assert server.requests[1].time - server.requests[0].time >= 1


def test_a_server_that_wants_an_hour_s_peace_is_not_asked_at_all_meanwhile(serve):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    server = serve(lambda _: (429, b"", {"Retry-After": later}))
    client = Client(back_off=0)
    for _ in range(2):
        with pytest.raises(WebError, match=r"left alone for 3[56]\d\d s"):
            client.get(server.address, limit=10)
    assert len(server.requests) == 1


@pytest.mark.parametrize("body", [[5.0, b"late"], [b".", 0.05] * 400], ids=["silent", "dripping"])
def test_a_slow_answer_times_out(serve, body):
    with pytest.raises(WebError, match=r"did not answer within 0\.3 s"):
        Client(timeout=0.3, retries=0).get(serve(lambda _: body).address, limit=1000)


def test_an_answer_that_breaks_off_or_is_too_long_is_refused(serve):
    short = serve(lambda _: (200, b"half", {"Content-Length": "8"}))
    with pytest.raises(WebError, match="cannot be reached"):
        Client(retries=0).get(short.address, limit=10)
    with pytest.raises(TooLargeError):
        Client().get(serve(lambda _: b"x" * 11).address, limit=10)


@pytest.mark.parametrize(
    "body", [(429, b"", {"Retry-After": "50"}), [50.0]], ids=["busy", "silent"]
)
def test_stopping_ends_a_wait(serve, body):
    stop = threading.Event()
    server = serve(lambda _: (stop.set(), body)[1])
    with pytest.raises(StoppedError):
        Client(should_stop=stop.is_set, timeout=600).get(server.address, limit=10)


@pytest.mark.parametrize("address", ["", "tiles/1.png", "file:///tile.png", "http://"])
def test_what_is_no_web_address_is_refused(address):
    with pytest.raises(WebError, match="must begin with http"):
        Client().get(address, limit=10)

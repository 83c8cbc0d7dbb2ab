"""Finds places by name with Nominatim, within its rule of one request a second."""

from typing import NamedTuple

import msgspec

from railsim.imagery.spec import ImageryConfig
from railsim.web import Client, WebError

_MOST_HITS, _LARGEST_ANSWER = 8, 2**20


class Place(NamedTuple):
    name: str
    latitude_deg: float
    longitude_deg: float


class _Hit(msgspec.Struct):
    display_name: str
    lat: float
    lon: float


class PlaceSearch:
    """Nominatim forbids searching while the user types: call `find` when they ask for it."""

    def __init__(self, config: ImageryConfig) -> None:
        self._address, request = config.place_search, config.request
        self._client = Client(
            user_agent=request.user_agent, timeout=request.timeout_seconds, retries=0, interval=1.0
        )
        self._answers: dict[tuple[str, str], list[Place]] = {}

    def close(self) -> None:
        self._client.close()

    def find(self, text: str, language: str = "en") -> list[Place]:
        """Waits for the service. Raises `WebError`."""
        text = " ".join(text.split())
        if text and (text, language) not in self._answers:
            query = {"q": text, "format": "jsonv2", "limit": str(_MOST_HITS)}
            answer = self._client.get(
                self._address, query | {"accept-language": language}, limit=_LARGEST_ANSWER
            )
            try:
                hits = msgspec.json.decode(answer, type=list[_Hit], strict=False)
            except (msgspec.DecodeError, UnicodeDecodeError):
                raise WebError("the search answered with something other than places") from None
            self._answers[text, language] = [
                Place(hit.display_name, hit.lat, hit.lon)
                for hit in hits[:_MOST_HITS]
                if abs(hit.lat) <= 90 and abs(hit.lon) <= 180
            ]
        return self._answers.get((text, language), [])

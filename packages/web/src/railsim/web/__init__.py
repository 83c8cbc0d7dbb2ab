"""HTTP requests to public services, which may be slow, busy or broken."""

from railsim.web.client import USER_AGENT, Client, StoppedError, TooLargeError, WebError

__all__ = ["USER_AGENT", "Client", "StoppedError", "TooLargeError", "WebError"]

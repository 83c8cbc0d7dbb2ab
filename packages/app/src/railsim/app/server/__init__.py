"""The dedicated server. It loads no GL, window or sound."""

from railsim.app.server.command import serve
from railsim.app.server.server import Server

__all__ = ["Server", "serve"]

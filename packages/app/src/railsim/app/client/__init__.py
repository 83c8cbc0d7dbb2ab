"""The network client. It loads no GL, window or sound."""

from railsim.app.client.connection import Connection, DisconnectedError
from railsim.app.client.remote_run import RemoteRun, ServerStatus, join

__all__ = ["Connection", "DisconnectedError", "RemoteRun", "ServerStatus", "join"]

"""The TCP interface of Zusi 3, for home-built desks and display apps. It loads no GL or window."""

from railsim.app.zusi.server import ZusiServer

__all__ = ["ZusiServer"]

"""How scenarios and timetables point into a line."""

from typing import Annotated

from railsim.schema import About, NewtypeName

EdgeId = Annotated[int, NewtypeName("EdgeId"), About("the edge", at_least=0)]
NodeId = Annotated[int, NewtypeName("NodeId"), About("the node", at_least=0)]
SignalId = Annotated[int, NewtypeName("SignalId"), About("the signal", at_least=0)]
RouteId = Annotated[int, NewtypeName("RouteId"), About("the route", at_least=0)]
Along = Annotated[float, About("position along the edge", "m")]
Module = Annotated[str | None, About("id of the module whose own indices are meant in here")]

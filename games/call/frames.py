"""What passes over a call's socket. docs/protocol.md describes it."""

from typing import Annotated

import msgspec

from accounts.faces import Face
from games.live.requests import Ping

ELSEWHERE = 4409
FULL = 4423
SIGNAL_LENGTH = 15_000

Place = Annotated[str, msgspec.Meta(pattern=r"\A(game|family)/[a-z0-9]{1,20}\Z")]
CallerId = Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]  # A user's id, or minus a screen's.


class Household(msgspec.Struct, frozen=True):
    """What the callers in one room have in common."""

    speaker: CallerId  # Whose device is the room's microphone and speaker.
    screen: CallerId | None
    by: CallerId  # Who arranged it, and when.
    since: Annotated[float, msgspec.Meta(ge=0)]


class Join(msgspec.Struct, tag="join"):
    place: Place
    device: Annotated[str, msgspec.Meta(pattern=r"\A[\w-]{1,40}\Z")]
    resume: bool = False  # A device that merely reconnects doesn't take the call from another.
    household: Household | None = None  # As the last roster gave it, before a reload or a restart.


class Move(msgspec.Struct, tag="move"):
    place: Place


class Signal(msgspec.Struct, tag="signal"):
    to: CallerId
    body: Annotated[str, msgspec.Meta(max_length=SIGNAL_LENGTH)]


class SameRoom(msgspec.Struct, tag="same_room"):
    """Says who else is in the sender's room. With no speaker, the sender is in a room of their own."""

    speaker: CallerId | None = None
    others: Annotated[list[CallerId], msgspec.Meta(max_length=20)] = []
    screen: CallerId | None = None


class Leave(msgspec.Struct, tag="leave"):
    pass


Request = Ping | Join | Move | Signal | SameRoom | Leave


class Pong(msgspec.Struct, tag="pong"):
    pass


class Listed(msgspec.Struct):
    id: int
    device: str
    name: str
    face: Face
    companions: tuple[int, ...]
    household: Household | None


class Screen(msgspec.Struct, frozen=True):
    """A paired screen that could be brought onto the call."""

    id: int
    name: str


class Roster(msgspec.Struct, tag="roster"):
    you: int
    place: str
    callers: list[Listed]
    pinned_link: str
    screens: tuple[Screen, ...]
    may_listen: bool  # For a screen: whoever paired it has made it the speaker, so it needn't ask.


class IceServer(msgspec.Struct, omit_defaults=True):
    urls: list[str]
    username: str = ""
    credential: str = ""


class Servers(msgspec.Struct, tag="servers"):
    servers: list[IceServer]


class Signalled(msgspec.Struct, tag="signal"):
    sender: int
    body: str


class Apart(msgspec.Struct, tag="apart"):
    """The answer to a move to some other family's or table's call, which takes a join."""

    place: str


Frame = Pong | Roster | Servers | Signalled | Apart

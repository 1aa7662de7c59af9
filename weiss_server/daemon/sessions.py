"""An attached trainer."""

import asyncio
import secrets


class Session:
    """It lasts until the client says goodbye, or its lease ends."""

    def __init__(self, number: int) -> None:
        #: What logs and `status` call it. The token is its secret.
        self.number = number
        self.token = secrets.token_hex(16)
        #: None until it has said hello.
        self.name: str | None = None
        #: A session's requests are handled in order, and its end waits for them.
        self.turn = asyncio.Lock()
        self.ended = False

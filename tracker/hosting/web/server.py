"""The web server behind `tracker host --web`: one page, and a WebSocket to a seat.

The page is the same for everyone, and holds nothing of any fight. A link keeps its
secret after the `#`, which browsers never send, and the page gives it as the socket's
first message. There is no cookie, so another site's page has nothing to borrow, and the
server need not know its own address.
"""

import asyncio
import logging
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from subprocess import DEVNULL, PIPE
from typing import cast

from aiohttp import WSMsgType, web

from tracker.core.limits import MAX_COMMAND
from tracker.hosting.addresses import Address, listening_on
from tracker.hosting.admission import Admission, Caller
from tracker.hosting.invitations import NOBODY, invitation_with
from tracker.operating_system.processes import OWN_GROUP, give_way, python_command
from tracker.reports.page.document import seat_page

_LONGEST_MESSAGE = 8 * MAX_COMMAND  # JSON may spend six bytes on a character
_LONGEST_FRAME = 16 * 2**20
_BURST_SECONDS = 10  # a client that is this far ahead of `bytes_a_second` is cut off
_BEAT_SECONDS = 2.0  # a page that hears nothing for a few of these is out of touch
_FAREWELL_SECONDS = 0.5
_NO_LINK = "This link does not work. Ask the GM for a new one."
# aiohttp would log each malformed request, with whatever a stranger put in it.
_NO_LOG = logging.Logger(__name__, logging.CRITICAL)


class _Connection(Caller, asyncio.Protocol):
    """One TCP connection. `Admission` counts it, and aiohttp gets its bytes."""

    def __init__(self, http: asyncio.Protocol, admission: Admission) -> None:
        super().__init__(admission)
        self.farewell = ""
        self.dropped = asyncio.Event()
        self._http = http
        self._paid_until = 0.0  # when the bytes so far would have been within the rate

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._http.connection_made(transport)
        self.arrive(transport.get_extra_info("peername"))

    def data_received(self, data: bytes) -> None:
        now = self.last_heard = time.monotonic()
        cost = len(data) / self.admission.limits.bytes_a_second
        self._paid_until = max(now, self._paid_until) + cost
        if self._paid_until > now + _BURST_SECONDS:
            self._transport.abort()
        else:
            self._http.data_received(data)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self.leave()
        self.dropped.set()
        self._http.connection_lost(exc)

    def drop(self, why: str) -> None:
        """Ends the connection, with a moment to tell a seated page `why`."""
        self.farewell = self.farewell or why
        self.dropped.set()
        delay = _FAREWELL_SECONDS if self.login else 0
        asyncio.get_running_loop().call_later(delay, self._transport.abort)


class _Site:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._page, policy = seat_page()
        self._headers = {
            "Content-Security-Policy": policy,
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
            "Server": "tracker",
        }

    async def respond(self, request: web.BaseRequest) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            heartbeat=self._admission.limits.keep_alive,
            max_msg_size=_LONGEST_MESSAGE,
            compress=False,
        )
        asked = (request.method, request.path)
        if asked == ("GET", "/seat") and socket.can_prepare(request):
            await self._admit(request, socket)
            return socket
        if asked in (("GET", "/"), ("HEAD", "/")):
            response = web.Response(text=self._page, content_type="text/html")
        else:
            response = web.Response(status=404, text="Not found")
        response.headers.update(self._headers)
        response.force_close()
        return response

    async def _admit(
        self, request: web.BaseRequest, socket: web.WebSocketResponse
    ) -> None:
        if request.transport is None:
            return
        connection = cast(_Connection, request.transport.get_protocol())
        connection.has_spoken = True
        socket.headers.update(self._headers)
        await socket.prepare(request)
        first = await socket.receive()
        if first.type is not WSMsgType.TEXT or connection.dropped.is_set():
            return
        invitation = invitation_with(first.data)
        if invitation is NOBODY:
            await asyncio.sleep(self._admission.delay_for(connection.address))
            self._admission.note_failure(connection.address)
        else:
            connection.log_in(invitation)
            if not connection.dropped.is_set():
                await self._relay(socket, connection)
        if invitation_with(first.data) is NOBODY:
            await socket.send_json({"ended": connection.farewell or _NO_LINK})
        elif connection.farewell:
            await socket.send_json({"notice": connection.farewell})

    async def _relay(
        self, socket: web.WebSocketResponse, connection: _Connection
    ) -> None:
        """Passes messages between a page and its seat's process, until either ends."""
        invitation = connection.invitation
        player = "" if invitation.watches else invitation.player
        seat = await asyncio.create_subprocess_exec(
            *python_command("tracker.hosting.web.seat", player),
            stdin=PIPE,
            stdout=PIPE,
            stderr=None if os.environ.get("TRACKER_DEBUG") else DEVNULL,
            limit=_LONGEST_FRAME,
            process_group=OWN_GROUP,
        )
        give_way(seat.pid)
        assert seat.stdin and seat.stdout
        jobs = (
            self._pass_taps(socket, seat.stdin),
            self._pass_frames(seat.stdout, socket),
            connection.dropped.wait(),
        )
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            with suppress(ProcessLookupError):
                seat.kill()  # the player's work is already on disk
            for task in tasks:
                task.cancel()
            connection.drop("")
            await asyncio.gather(*tasks, return_exceptions=True)
            await seat.communicate()

    async def _pass_taps(
        self, socket: web.WebSocketResponse, seat: asyncio.StreamWriter
    ) -> None:
        async for message in socket:
            if message.type is not WSMsgType.TEXT:
                return
            seat.write(message.data.replace("\n", " ").encode() + b"\n")
            await seat.drain()
            await asyncio.sleep(1 / self._admission.limits.keys_a_second)

    async def _pass_frames(
        self, seat: asyncio.StreamReader, socket: web.WebSocketResponse
    ) -> None:
        while not seat.at_eof():
            row = b""
            with suppress(TimeoutError):
                async with asyncio.timeout(_BEAT_SECONDS):
                    row = await seat.readline()
            await socket.send_str(row.decode().strip() or "{}")


@asynccontextmanager
async def serving_pages(
    address: Address, admission: Admission
) -> AsyncIterator[Address]:
    """Listens for browsers, and yields the address with the port that was taken."""
    http = web.Server(_Site(admission).respond, access_log=None, logger=_NO_LOG)
    with listening_on(address) as where:
        server = await asyncio.get_running_loop().create_server(
            lambda: _Connection(http(), admission), **where
        )
    with closing(server):
        yield address._replace(port=server.sockets[0].getsockname()[1])

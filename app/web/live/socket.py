"""The WebSocket that sends an episode's log from any seq, and then each new event."""

import asyncio
import logging
import re
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from app.store import DamagedLog, NotFound
from app.web.live.feed import open_reader
from engine.errors import InputError

DONE, FAULT, BAD_INPUT, NOT_FOUND, DAMAGED = 1000, 1011, 4400, 4404, 4409
STALL_SECONDS = 60
# The protocol's limit.
_REASON_BYTES = 123

router = APIRouter()
log = logging.getLogger(__name__)


@router.websocket("/ws/episodes/{episode}")
async def watch(socket: WebSocket, episode: str, after: str = "0", view: str = "") -> None:
    # Accepted before any check, because a browser hides why a handshake was refused.
    await socket.accept()
    sending = asyncio.create_task(_send_and_close(socket, episode, after, view))
    listening = asyncio.create_task(_wait_for_disconnect(socket))
    try:
        await asyncio.wait((sending, listening), return_when=asyncio.FIRST_COMPLETED)
    finally:
        sending.cancel()
        listening.cancel()
        await asyncio.gather(sending, listening, return_exceptions=True)


async def _wait_for_disconnect(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass


async def _send_and_close(socket: WebSocket, episode: str, after: str, view: str) -> None:
    try:
        await _send_log(socket, episode, _parse_seq(after), view)
        code, reason = DONE, "The episode is over."
    except WebSocketDisconnect:
        return
    except InputError as error:
        code, reason = NOT_FOUND if isinstance(error, NotFound) else BAD_INPUT, str(error)
    except DamagedLog as error:
        code, reason = DAMAGED, str(error)
    except Exception as error:
        log.error("The log of an episode could not be read: %s", error)
        code, reason = FAULT, "The log could not be read. Connect again with `after`."
    whole = reason.encode(errors="replace")
    cut = whole if len(whole) <= _REASON_BYTES else whole[: _REASON_BYTES - 3] + b"..."
    short = cut.decode(errors="ignore")
    with suppress(TimeoutError):
        await asyncio.wait_for(socket.close(code, short), STALL_SECONDS)


async def _send_log(socket: WebSocket, episode: str, after: int, view: str) -> None:
    async with open_reader(socket.app.state.feeds, episode, after, view) as reader:
        while not reader.finished:
            frame = await reader.next_frame()
            try:
                async with asyncio.timeout(STALL_SECONDS):
                    await socket.send_text(frame)
            except (TimeoutError, RuntimeError):
                # It reads nothing, or uvicorn closed it for missing pings. No reason would arrive.
                raise WebSocketDisconnect from None


def _parse_seq(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise InputError("`after` must be 0 or the seq of an event.")
    return int(text)

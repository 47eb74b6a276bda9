"""A mock model whose action depends on its request alone, so that runs can be compared."""

import threading
import zlib

from tests.loopback import HANG, USAGE, calls


class Wanderer:
    """Signs each reply with a serial number. It leaves request number `hang_at` unanswered."""

    def __init__(self, hang_at=None, usage=USAGE):
        self.asked, self.answers = [], []
        self.hang_at, self._usage = hang_at, usage
        self._lock = threading.Lock()

    def __call__(self, request):
        # The seat's briefing and what it sees now, without the serial numbers in between.
        turn = request.messages[0]["content"] + request.messages[-1]["content"]
        with self._lock:
            self.asked.append(turn)
            if len(self.asked) == self.hang_at:
                return HANG
            self.answers.append(serial := f"reply {len(self.asked)}")
        places = ["Old Mill", "Oakwood", "Mage Tower", "Village Green"]
        target = places[zlib.crc32(turn.encode()) % len(places)]
        return calls("move_character", {"target": target}, content=serial, usage=self._usage)

"""Workers on a Dask cluster. They may come and go while the sweep runs."""

import logging
import pickle
import re
import secrets
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from app.store import Store
from app.store.db.process import ProcessIdentity
from app.store.sweeps import Sweep
from app.sweeps.execution import dask_worker
from app.sweeps.execution import messages as m
from app.sweeps.execution.worker_pool import Inbox
from engine.errors import InputError, RunError

CONNECT_SECONDS = 10
_POLL_SECONDS = 0.5
# By default Dask wants a thread for every 5 s of waiting work, and takes a new task for 0.5 s.
_TASKS_PER_THREAD = 10
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[0-9A-Fa-f:]+\]):(?P<port>[0-9]{1,5})")

_Outbox = SimpleQueue[m.Command | None]


def connect(address: str) -> Any:
    # Given no address, Dask would start a cluster of its own, and given a bad one it hangs on exit.
    if not (found := _ADDRESS.fullmatch(address := address.strip())) or int(found["port"]) >= 2**16:
        raise InputError("--dask needs the scheduler's address, in the form tcp://HOST:8786.")
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--dask needs Dask. Install it with: pip install "distributed", or our `dask` extra.'
        ) from None
    # Whatever fails is reported in our own words.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    client: Any = Client
    try:
        return client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"Dask cannot connect to {address}: {error}") from None
    except OSError:
        raise RunError(
            f"No Dask scheduler answers at {address}. Check that `dask scheduler` runs there."
        ) from None


class DaskBackend:
    """Runs a session (see `dask_worker`) on each Dask worker, and relays its messages."""

    def __init__(
        self, client: Any, store: Store, sweep: Sweep, note: Callable[[str], None], inbox: Inbox
    ) -> None:
        self._client, self._inbox = client, inbox
        url, host = store.database.secret_url, ProcessIdentity.current().host
        self._sweep = dask_worker.SweepAddress(sweep.name, sweep.created_at, url, host)
        self._closed, self._lock = threading.Event(), threading.Lock()
        # By the name of each session, which is new each time that a worker is taken on.
        self._outboxes: dict[str, _Outbox] = {}
        self._senders: list[threading.Thread] = []
        self._addresses: set[str] = set()
        self._wanted = 1
        self._demand: list[Any] = []
        self._poll_workers()
        if not self._addresses:
            note("The Dask cluster has no workers yet. Waiting for one.")
        threading.Thread(target=self._keep_polling, daemon=True).start()

    @property
    def size(self) -> int:
        return len(self._addresses)

    def scale_to(self, workers: int) -> None:
        self._wanted = workers

    def send(self, worker: str, command: m.Command) -> None:
        if outbox := self._outboxes.get(worker):
            outbox.put(command)

    def close(self) -> None:
        self._closed.set()
        for outbox in list(self._outboxes.values()):
            outbox.put(None)
        for sender in self._senders:
            sender.join(dask_worker.POLL_SECONDS)

    def _poll_workers(self) -> None:
        """Start a session on each new worker, and ask for more workers if they are needed."""
        threads = self._client.nthreads()
        for address in threads.keys() - self._addresses:
            self._addresses.add(address)
            threading.Thread(target=self._relay_messages, args=[address], daemon=True).start()
        self._ask_for_workers(list(threads.values()))

    def _ask_for_workers(self, threads: list[int]) -> None:
        """Make an adaptive cluster grow, by submitting tasks that no worker can run.

        Such a cluster grows only for tasks that wait. It is asked to double at most, which keeps
        those tasks few on a cluster that cannot grow.
        """
        workers, tasks = min(self._wanted, max(1, 2 * len(threads))), 0
        if workers > len(threads):
            tasks = _TASKS_PER_THREAD * (workers * sum(threads) // len(threads) if threads else 1)
        # Dask forgets a task once its future is dropped.
        self._demand = [task for task in self._demand[:tasks] if not task.done()]
        if more := tasks - len(self._demand):
            self._demand += self._client.map(
                abs, range(more), key="ask_for_workers", pure=False, resources={"never": 1}
            )

    def _keep_polling(self) -> None:
        try:
            while not self._closed.wait(_POLL_SECONDS):
                self._poll_workers()
        except Exception:
            self._inbox.put(("", m.FatalError("The Dask scheduler no longer answers.")))
            for name in list(self._outboxes):
                self._lose(name, "A Dask worker is out of reach.")

    def _relay_messages(self, address: str) -> None:
        """Start a worker's session, and poll it for messages until either side ends.

        One long task plays all of a worker's episodes, since a task each would hold a thread each.
        """
        name, reason = secrets.token_hex(8), f"The Dask worker {address} is gone."
        outbox = self._outboxes[name] = _Outbox()
        try:
            self._call(address, dask_worker.open_mailbox, name)
            task = self._client.submit(
                dask_worker.run_session, name, self._sweep, key=f"sweep-{name}", workers=[address]
            )
            sender = threading.Thread(
                target=self._relay_commands, args=[address, name, outbox], daemon=True
            )
            sender.start()
            self._senders.append(sender)
            while name in self._outboxes and not self._closed.is_set():
                for message in pickle.loads(self._call(address, dask_worker.fetch_messages, name)):
                    if isinstance(message, m.WorkerLost):
                        self._lose(name, message.reason)
                    else:
                        self._forward(name, message)
            task.release()
        except ImportError:
            missing = f"The Dask worker {address} needs this version of agentworld-sandbox."
            self._inbox.put((name, m.FatalError(missing)))
        except Exception:
            pass
        self._lose(name, reason)
        # The scheduler takes a moment to learn that a worker has died.
        self._closed.wait(2 * _POLL_SECONDS)
        self._addresses.discard(address)

    def _relay_commands(self, address: str, name: str, outbox: _Outbox) -> None:
        commands: list[m.Command | None] = []
        try:
            while None not in commands:
                commands = [outbox.get(), *(outbox.get() for _ in range(outbox.qsize()))]
                self._call(address, dask_worker.post_commands, name, pickle.dumps(commands))
        except Exception:
            self._lose(name, f"The Dask worker {address} is gone.")

    def _call(self, address: str, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._client.run(function, *arguments, workers=[address])[address]

    def _forward(self, name: str, message: m.Message) -> None:
        with self._lock:
            if name in self._outboxes:
                self._inbox.put((name, message))

    def _lose(self, name: str, reason: str) -> None:
        """Report a worker as lost. Its later messages are dropped."""
        with self._lock:
            if outbox := self._outboxes.pop(name, None):
                outbox.put(None)
                self._inbox.put((name, m.WorkerLost(reason)))

"""Fuzzes each parser for a share of the CPU time. A case is named by its parser and its seed."""

import logging
import os
import re
import signal
import time
import traceback
from itertools import count

from engine.agents.providers import litellm_adapter
from tests.faults.parsers import MOCK_KEY, PARSERS, is_accepted, prepare, provider_reply
from tests.stress.published import frozen_now, published

CASE_SECONDS = 10


class TooSlow(BaseException):
    """No `except Exception` may swallow it."""


def _interrupt(*_):
    raise TooSlow(f"A case took over {CASE_SECONDS} CPU seconds.")


def run(folder, given):
    signal.signal(signal.SIGPROF, _interrupt)
    os.environ[MOCK_KEY] = "mock-key-for-tests"
    prepare(folder)
    logging.getLogger("annotation.questions").setLevel(logging.ERROR)
    chosen = [one for one in [*PARSERS, published] if re.search(given.only, one.__name__)]
    # Or the import of litellm would take a parser's time.
    if provider_reply in chosen:
        litellm_adapter.load_litellm()
    if published in chosen:
        frozen_now(folder)
    for parser in chosen:
        yield _fuzz(parser, folder, given)


def _fuzz(parser, folder, given):
    until, accepted, faults = time.process_time() + given.seconds, 0, {}
    for cases, seed in enumerate(count(given.seed), 1):  # noqa: B007
        signal.setitimer(signal.ITIMER_PROF, CASE_SECONDS)
        try:
            accepted += is_accepted(parser, seed, folder)
        except (Exception, TooSlow) as error:
            frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
            last = [frame for frame in frames if "/lib/" not in frame.filename][-1]
            said = f"seed {seed}: {last.filename}:{last.lineno}: {error!a:.300}"
            faults.setdefault((type(error), last.filename, last.lineno), said)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        if time.process_time() > until:
            break
    return f"{parser.__name__}: {cases:,} cases, {accepted:,} accepted", list(faults.values())

"""Where and how often a member may ask. The operator, at the command line, has no such limits."""

import math
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from inkwright.bot.services.caller import Caller
from inkwright.bot.services.known_settings import CHANNELS, COOLDOWN, QUOTA, is_enabled
from inkwright.bot.services.settings import Settings
from inkwright.bot.store.log import Log
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.running.registry import Engines
from inkwright.engines.traits import only_judges
from inkwright.models.errors import InkwrightError

WRITING, CHECKING, DRAWING = "writing", "checking", "drawing"

_DAY = 24 * 3600


class Limits:
    """Counts are held in memory for the day, so that `/forget` does not renew a quota."""

    def __init__(self, settings: Settings, log: Log, engines: Engines) -> None:
        self._settings, self._log = settings, log
        self._uncounted = [name for name, engine in engines.items() if only_judges(engine)]
        self._day = 0
        self._used: dict[tuple[int, int], int] = {}
        self._last_asked: dict[tuple[int, int, str], float] = {}

    def require_open(self, caller: Caller, engine: AnyEngine) -> dict[str, Any]:
        """Returns the server's settings."""
        settings = self._settings.of(caller.guild_id)
        if not is_enabled(engine, settings):
            raise InkwrightError(
                "{engine} is turned off here: an admin can turn it on.", engine=engine.name
            )
        allowed = set(settings[CHANNELS])
        is_elsewhere = allowed and allowed.isdisjoint([caller.channel_id, *caller.parent_ids])
        if caller.user_id and is_elsewhere:
            raise InkwrightError("Inkwright is not used in this channel: /help lists where it is.")
        return settings

    @asynccontextmanager
    async def admitted(
        self, caller: Caller, activity: str, engine: AnyEngine
    ) -> AsyncIterator[Mapping[str, Any]]:
        """Each activity has its own cooldown. A request that fails costs the member nothing."""
        settings = self.require_open(caller, engine)
        if caller.user_id is None:
            yield settings
            return
        member, now = (caller.guild_id, caller.user_id), time.time()
        self._turn_the_day(now)
        if activity == WRITING and settings[QUOTA] and member not in self._used:
            logged = await self._log.written_today(*member, self._uncounted)
            self._used.setdefault(member, logged)
        is_counted = activity == WRITING and member in self._used
        if is_counted and 0 < settings[QUOTA] <= self._used[member]:
            raise InkwrightError(
                "You have had today's {quota} {quota:result|results} here:"
                " come back in {hours} {hours:hour|hours}.",
                quota=settings[QUOTA],
                hours=math.ceil(-now % _DAY / 3600),
            )
        asker = (*member, activity)
        if settings[COOLDOWN]:
            wait = math.ceil(self._last_asked.get(asker, 0) + settings[COOLDOWN] - now)
            if wait > 0:
                raise InkwrightError(
                    "Not so fast: try again in {seconds} {seconds:second|seconds}.", seconds=wait
                )
            self._last_asked[asker] = now
        used = self._used  # Today's, even if the day turns meanwhile.
        if is_counted:
            used[member] += 1
        try:
            yield settings
        except BaseException:
            self._last_asked.pop(asker, None)
            if is_counted:
                used[member] -= 1
            raise

    def _turn_the_day(self, now: float) -> None:
        if self._day != now // _DAY:
            self._day, self._used = int(now // _DAY), {}
            self._last_asked = {key: at for key, at in self._last_asked.items() if at > now - _DAY}

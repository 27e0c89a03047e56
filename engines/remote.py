"""What an engine adds in order to write with a larger model that the operator runs."""

from typing import Any, Protocol, runtime_checkable

from inkwright.engines.protocol import Generation, Request
from inkwright.models.remote import RemoteModel


@runtime_checkable
class RemoteWriter(Protocol):
    """Each `[models.NAME]` of the config file is then one more version of the engine."""

    def generate_remotely(self, model: RemoteModel, request: Request[Any]) -> Generation:
        """After a `RemoteFailure`, `generate` is asked instead, and the reply says so."""

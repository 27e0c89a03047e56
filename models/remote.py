"""A model on an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import asyncio
import json
import os
import time
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue

from inkwright.models.errors import InkwrightError

_LARGEST_ANSWER = 1 << 18  # Bytes. The longest story is a twentieth of this.
_LONGEST_REST = 300  # Seconds, whatever a server asks for.
_TIMEOUTS_IN_A_ROW = 2  # One may be a cold start. After these, others are spared the wait.
_TOP_P = 0.9
_ADVICE = {
    400: "check that it can serve this api",
    401: "check the key",
    403: "check the key",
    404: "check model, and that url ends in /v1",
    429: "it is rate-limited",
}


class RemoteFailure(InkwrightError):
    """For the operator, in English. It quotes nothing: a server may echo the key or the prompt."""


class UnusableAnswer(RemoteFailure):
    """The server works, and another seed may do better."""


class Endpoint(BaseModel, frozen=True, extra="forbid"):
    """A `[models.NAME]` section of the config file."""

    # With no password or query, which are places for a secret.
    url: str = Field(pattern=r"^https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[^\s?#]*)?$")
    model: str = Field(min_length=1)
    api: Literal["chat", "completions"] = "chat"
    api_key_variable: str | None = Field(default=None, pattern="^[A-Z_][A-Z0-9_]*$")
    timeout_seconds: float = Field(default=30, gt=0, le=300)
    at_once: int = Field(default=2, ge=1, le=64)
    extra: dict[str, JsonValue] = {}  # More fields for the body of each request.


class RemoteModel:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self.name, self.endpoint = name, endpoint
        self._rests_until, self._timeouts = 0.0, 0

    def complete(
        self,
        instruction: str,
        beginning: str,
        *,
        tokens: int,
        temperature: float,
        seed: int,
        deadline: float,
    ) -> str:
        """What it writes after `beginning`, as it comes. This blocks, as engines do."""
        if time.perf_counter() < self._rests_until:
            raise RemoteFailure("It is being left alone for a while, as it was busy or silent.")
        is_chat = self.endpoint.api == "chat"
        body: dict[str, Any] = {
            "model": self.endpoint.model,
            "max_tokens": tokens,
            "temperature": temperature,
            "top_p": _TOP_P,
            "seed": seed % 2**31,  # To llama.cpp, the highest 32-bit seed means a random one.
        }
        preface = f"{instruction}\n\n"  # A base model's template puts nothing between messages.
        if is_chat:
            # A server carries on with a last message that is the assistant's own.
            turns = {"user": preface, "assistant": beginning}
            body["messages"] = [{"role": role, "content": text} for role, text in turns.items()]
        else:
            body["prompt"] = preface + beginning
        path = "chat/completions" if is_chat else "completions"
        answer = asyncio.run(self._post(path, body | self.endpoint.extra, deadline))
        try:
            choice = json.loads(answer)["choices"][0]
            text: str = (choice["message"]["content"] if is_chat else choice["text"]) or ""
            return text.encode(errors="ignore").decode()  # JSON can spell half a character.
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise RemoteFailure("Its answer is not a completion: check url.") from None

    async def _post(self, path: str, body: dict[str, Any], deadline: float) -> bytes:
        import aiohttp  # The shipped models need not wait for this.

        url = f"{self.endpoint.url.rstrip('/')}/{path}"
        try:
            async with (
                asyncio.timeout(deadline - time.perf_counter()),
                aiohttp.ClientSession(headers=self.authorization()) as session,
                # A redirect would send the prompt somewhere that the operator has not named.
                session.post(url, json=body, allow_redirects=False) as response,
            ):
                if response.status != 200:
                    if (wish := response.headers.get("Retry-After", "")).isdecimal():
                        self._rest(float(wish))
                    advice = _ADVICE.get(response.status, "see the server's own log")
                    raise RemoteFailure(f"It answered with status {response.status}: {advice}.")
                answer = b""
                async for chunk in response.content.iter_any():
                    if len(answer := answer + chunk) > _LARGEST_ANSWER:
                        raise RemoteFailure("Its answer is far too long.")
                self._timeouts = 0
                return answer
        except TimeoutError:
            self._timeouts += 1
            if self._timeouts >= _TIMEOUTS_IN_A_ROW:
                self._rest(self.endpoint.timeout_seconds)
            raise RemoteFailure("It did not answer in time: see timeout_seconds.") from None
        except (aiohttp.ClientError, ValueError) as error:
            cause = type(error).__name__
            raise RemoteFailure(f"It cannot be reached ({cause}): check url.") from None

    def authorization(self) -> dict[str, str]:
        """The key is read for each request and kept nowhere, so no repr or pickle can have it."""
        if self.endpoint.api_key_variable is None:
            return {}
        key = os.environ.get(self.endpoint.api_key_variable, "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise RemoteFailure("The variable that api_key_variable names holds no key.")
        return {"Authorization": f"Bearer {key}"}

    def _rest(self, seconds: float) -> None:
        self._rests_until = time.perf_counter() + min(seconds, _LONGEST_REST)

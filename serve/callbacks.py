"""The completion callback, signed as Standard Webhooks says. What is due is in the store, so a restart loses none."""

import asyncio
import base64
import hashlib
import hmac
import time

import httpx2

from playproof.studio.settings import Settings
from playproof.studio.store import Store

RETRY_SECONDS = (1, 5, 30, 120, 600, 3600)
_AT_ONCE = 16
_TIMEOUT = 10


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_")) if secret.startswith("whsec_") else secret.encode()
    signed = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, hashlib.sha256)
    return f"v1,{base64.b64encode(signed).decode()}"


class Callbacks:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._url, self._secret = store, settings.callback_url, settings.callback_secret
        self._not_before: dict[str, float] = {}

    async def send_due(self) -> None:
        due = [each for each in self._store.unnotified() if self._not_before.get(each[0], 0) <= time.monotonic()]
        await asyncio.gather(*(self._send(*each) for each in due[:_AT_ONCE]))

    async def _send(self, run_id: str, tries: int) -> None:
        result = self._store.result(run_id)
        is_wanted = result and result.kind != "safety"
        if (
            result
            and is_wanted
            and not await self._posted(run_id, result.model_dump_json().encode())
            and tries < len(RETRY_SECONDS)
        ):
            self._not_before[run_id] = time.monotonic() + RETRY_SECONDS[tries]
            self._store.note_notice(run_id, tries + 1)
        elif self._store.result(run_id) == result:  # or it has been resumed meanwhile, and is due again
            self._not_before.pop(run_id, None)
            self._store.note_notice(run_id, -1)

    async def _posted(self, run_id: str, body: bytes) -> bool:
        if not self._url or not self._secret:
            return True
        message_id, now = f"{run_id}-{hashlib.sha256(body).hexdigest()[:8]}", int(time.time())
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(now),
            "webhook-signature": signature(self._secret.get_secret_value(), message_id, now, body),
        }
        try:
            async with asyncio.timeout(_TIMEOUT), httpx2.AsyncClient(timeout=None) as client:
                return (await client.post(self._url, content=body, headers=headers)).is_success
        except (httpx2.HTTPError, TimeoutError):
            return False

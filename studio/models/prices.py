"""What a call costs: by the user's own price, or else by the offline genai-prices table."""

from datetime import UTC, datetime

from genai_prices import Usage, calc_price

from playproof.studio.models.model import Endpoint
from playproof.studio.models.providers import PROVIDERS


class Tariff:
    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self._model, self._own, self._listed = model, endpoint.price, PROVIDERS[endpoint.provider].prices
        self._when = datetime.now(UTC)  # a call is quoted and billed at one rate, also as off-peak hours end

    def cost(self, sent: int, cached: int, received: int) -> float | None:
        """None if the price is unknown, which is never 0."""
        if own := self._own:
            hit = own.input if own.cached is None else own.cached
            return ((sent - cached) * own.input + cached * hit + received * own.output) / 1e6
        if not self._listed:
            return None
        usage = Usage(input_tokens=sent, cache_read_tokens=cached, output_tokens=received)
        try:
            price = calc_price(usage, self._model, provider_id=self._listed, genai_request_timestamp=self._when)
        except LookupError:
            return None
        return float(price.total_price)

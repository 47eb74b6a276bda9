from typing import Literal

from engine.world.names import Refusal, match_name
from engine.world.placements import MerchantSpec
from engine.world.rules import COIN
from engine.world.things import Merchant
from engine.world.tools.tool import Quantity, Tool
from engine.world.turn import Turn


class TradeItem(Tool, frozen=True):
    """Buy `count` (default 1) of an item from a merchant, or sell it, for coin."""

    call_templates = {"count": "{side} {count} {item}", "": "{side} {item}"}

    merchant: str
    side: Literal["buy", "sell"]
    item: str
    count: Quantity = 1

    def run(self, turn: Turn) -> str:
        world, seat = turn.world, turn.seat
        merchant = turn.find(self.merchant, Merchant, what="a merchant")
        item, total = self._quote(turn, merchant)
        buying = self.side == "buy"
        paid, got = ((COIN, total), (item, self.count))[:: 1 if buying else -1]
        turn.held(*paid)
        turn.get_sight_of(merchant)
        if buying and merchant.stock.get(item, self.count) < self.count:
            raise Refusal(f"{merchant.id} has only {merchant.stock[item]} {item} left.")
        turn.reach(merchant)

        if buying and item in merchant.stock:
            world.set(merchant, stock=merchant.stock | {item: merchant.stock[item] - self.count})
        world.spend(seat, *paid)
        turn.collect(merchant, dict([got]))
        world.achieve(self.side, seat, item, self.count)
        return f"You {'bought' if buying else 'sold'} {self.count} {item} for {total} {COIN}."

    def _quote(self, turn: Turn, merchant: Merchant) -> tuple[str, int]:
        prices = turn.world.spec(merchant, MerchantSpec).prices(turn.seat.type)
        offer = prices.sells if self.side == "buy" else prices.buys
        verb = "sells you" if self.side == "buy" else "buys from you"
        item = match_name(self.item, offer)
        if item is None:
            wares = ", ".join(f"{name} at {price}" for name, price in offer.items()) or "nothing"
            raise Refusal(f"Not `{self.item[:60]}`: {merchant.id} {verb} {wares}.")
        return item, offer[item] * self.count

"""All that moves money, for every game: side payments, the settlement with its caps and fee, and refills."""

from manpan.engine.core.state import CommonState, CommonView
from manpan.engine.settings.stakes import MOST_OWED
from manpan.kernel.jit import compiled

_HUNDRED_PERCENT = 10_000


@compiled(inline=True)
def in_won(view: CommonView, points: int) -> int:
    """Convert points to won, capped at MOST_OWED."""
    value = view.rules.point_value
    # A division would be exact, but slow. The product of floats is near enough to show that it cannot wrap.
    return MOST_OWED if float(points) * value > 2 * MOST_OWED else min(points * value, MOST_OWED)


@compiled(inline=True)
def pay_on_the_side(view: CommonView, payer: int, payee: int, points: int) -> int:
    """Only the payer's balance limits it. Return the won paid."""
    paid = min(in_won(view, points), view.balance[payer])
    view.balance[payer] -= paid
    view.balance[payee] += paid
    return paid


@compiled(inline=True)
def most_payable(view: CommonView, loser: int, winner: int) -> int:
    """In won, at a settlement now."""
    rules = view.rules
    most = min(view.balance[loser], rules.money_limit or MOST_OWED)
    return min(most, rules.win_cap * view.balance[winner]) if rules.win_cap else most


@compiled(inline=True)
def fee_on(view: CommonView, won: int) -> int:
    """Rounded down, and in two parts, since the plain product could wrap."""
    rate = int(view.rules.fee_percent * 100 + 0.5)
    return won // _HUNDRED_PERCENT * rate + won % _HUNDRED_PERCENT * rate // _HUNDRED_PERCENT if rate else 0


@compiled(inline=True)
def kept_share(view: CommonView) -> float:
    """Of a win, after the fee."""
    return 1 - view.rules.fee_percent / 100


@compiled(inline=True)
def collect(state: CommonState, loser: int, points: int) -> int:
    """Take what one loser pays, and return it. The winner gets it only from `pay_winner`, so all meet the same cap."""
    view = state.visible
    owed = in_won(view, points)
    paid = min(owed, most_payable(view, loser, state.winner))
    view.balance[loser] -= paid
    state.unpaid = min(state.unpaid + owed - paid, MOST_OWED)
    return paid


@compiled(inline=True)
def pay_winner(state: CommonState, collected: int) -> None:
    state.fee = fee_on(state.visible, collected)
    state.visible.balance[state.winner] += collected - state.fee


@compiled(inline=True)
def refill(state: CommonState) -> bool:
    """Before another round: top up whoever is at 0. If one of them has no refill left, change nothing and say False."""
    view = state.visible
    for seat in range(view.seats):
        if view.balance[seat] == 0 and view.refills_used[seat] >= view.rules.refills:
            return False
    for seat in range(view.seats):
        broke = view.balance[seat] == 0
        state.refill[seat] = broke * view.rules.refill_amount
        view.balance[seat] += state.refill[seat]
        view.refills_used[seat] += broke
    return True


@compiled(inline=True)
def earned(view: CommonView, seat: int) -> int:
    """A balance without its refills. Its change over several rounds is the sum of their nets."""
    return view.balance[seat] - view.refills_used[seat] * view.rules.refill_amount

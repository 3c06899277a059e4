"""All the code that moves money, for every game: side payments, the settlement with its caps and fee, and refills."""

from manpan.engine.core.state import CommonState, CommonView
from manpan.engine.settings.stakes import MOST_OWED, MOST_POINTS
from manpan.kernel.jit import compiled

_HUNDRED_PERCENT = 10_000


@compiled(inline=True)
def times(points: int, multiplier: int) -> int:
    """Multiply, saturating at MOST_POINTS."""
    return MOST_POINTS if float(points) * multiplier > MOST_POINTS else points * multiplier


@compiled(inline=True)
def in_won(view: CommonView, points: int) -> int:
    """Convert points to won, capped at MOST_OWED."""
    value = view.rules.point_value
    # Testing for overflow by division would be exact, but slow. A product of floats is accurate enough to show that the
    # integer product cannot overflow.
    return MOST_OWED if float(points) * value > 2 * MOST_OWED else min(points * value, MOST_OWED)


@compiled(inline=True)
def pay_on_the_side(view: CommonView, payer: int, payee: int, points: int) -> int:
    """Make a side payment, and return the amount in won. Only the payer's balance limits it."""
    paid = min(in_won(view, points), view.balance[payer])
    view.balance[payer] -= paid
    view.balance[payee] += paid
    return paid


@compiled(inline=True)
def most_payable(view: CommonView, loser: int, winner: int) -> int:
    """The most that `loser` would pay `winner` at a settlement now, in won, under every cap."""
    rules = view.rules
    most = min(view.balance[loser], rules.money_limit or MOST_OWED)
    return min(most, rules.win_cap * view.balance[winner]) if rules.win_cap else most


@compiled(inline=True)
def fee_on(view: CommonView, won: int) -> int:
    """The house's fee on a win, rounded down. It is worked out in two parts, since the plain product could overflow."""
    rate = int(view.rules.fee_percent * 100 + 0.5)
    return won // _HUNDRED_PERCENT * rate + won % _HUNDRED_PERCENT * rate // _HUNDRED_PERCENT if rate else 0


@compiled(inline=True)
def kept_share(view: CommonView) -> float:
    """The share of a win that the winner keeps after the fee."""
    return 1 - view.rules.fee_percent / 100


@compiled(inline=True)
def collect(state: CommonState, loser: int, points: int) -> int:
    """Take one loser's payment, and return the amount in won.

    The winner is credited later, by `pay_winner`. The win cap depends on the winner's balance, so this way every loser
    meets the same cap.
    """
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
    """Refill each seat whose balance is 0, before another round.

    If any such seat has no refill left, change nothing and return False.
    """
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
    """A seat's balance less the refills that it has had. Its change over some rounds is the sum of the seat's nets."""
    return view.balance[seat] - view.refills_used[seat] * view.rules.refill_amount

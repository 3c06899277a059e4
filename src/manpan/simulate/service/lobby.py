"""The compiled steps of a service's day: who wants to play, who sits with whom, and the keeping of the books."""

from enum import IntEnum

from manpan.base.limits import SERVICE_ACCOUNTS
from manpan.base.limits import SERVICE_CHANNELS as CHANNELS
from manpan.base.limits import SERVICE_GROUPS as GROUPS
from manpan.engine.core.control import Sitting
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Index, Ints, Record, Stream, array
from manpan.kernel.streams import derive, uniform

_ACCOUNT_BITS, _CHANNEL_SHIFT = SERVICE_ACCOUNTS.bit_length(), 63 - (CHANNELS - 1).bit_length()
_ACCOUNT = (1 << _ACCOUNT_BITS) - 1
_PLACE = (1 << _CHANNEL_SHIFT) - 1 & ~_ACCOUNT
"""A ticket holds a channel, a random place in its queue and an account. Sorting the tickets shuffles every queue."""


class _Chance(IntEnum):
    WISH = 0
    PLACE = 1
    CHANNEL = 2


class Account(Record):
    key: int
    """It picks the account's chances. Unlike its number, it stays the same when another group grows."""
    group: Index
    joins: Index
    """The day on which it joins."""
    founder: bool
    """Whether it was there from the start."""
    left: bool
    balance: int
    all_ins: int
    # Today's:
    net: int
    refills: Index
    has_sat: bool
    was_all_in: bool


class Terms(Record):
    """A service's settings, by channel and by group."""

    channels: int
    groups: int
    lowest_entry: int
    refills: int
    refill_amount: int
    gift: int
    loss_limit: int
    seats: Ints = array(CHANNELS)
    entry: Ints = array(CHANNELS)
    ceiling: Ints = array(CHANNELS)
    wanted: Ints = array((GROUPS, CHANNELS))
    """The balance that a group's cushion asks for in a channel."""
    chance: Floats = array(GROUPS, "f8")
    bankroll: Ints = array(GROUPS)
    rounds: Ints = array(GROUPS)
    quits_after: Ints = array(GROUPS)


# Each field of the next three records is a column of a table. docs/reference/economy.md describes them.


class GroupBooks(Record):
    money: Ints = array(GROUPS)
    joined: Ints = array(GROUPS)
    founded: Ints = array(GROUPS)
    gifts: Ints = array(GROUPS)
    refills: Ints = array(GROUPS)
    fees: Ints = array(GROUPS)
    left: Ints = array(GROUPS)
    net: Ints = array(GROUPS)
    accounts: Ints = array(GROUPS)
    founders: Ints = array(GROUPS)
    never_all_in: Ints = array(GROUPS)
    playing: Ints = array(GROUPS)
    all_in: Ints = array(GROUPS)
    at_loss_limit: Ints = array(GROUPS)
    shut_out: Ints = array(GROUPS)


class ChannelBooks(Record):
    sittings: Ints = array(CHANNELS)
    rounds: Ints = array(CHANNELS)
    fees: Ints = array(CHANNELS)
    wins: Ints = array(CHANNELS)
    dealer_wins: Ints = array(CHANNELS)
    payouts: Floats = array(CHANNELS, "f8")
    points: Floats = array(CHANNELS, "f8")


class Seating(Record):
    sat: Ints = array((GROUPS, CHANNELS))
    waited: Ints = array((GROUPS, CHANNELS))
    all_ins: Ints = array((GROUPS, CHANNELS))


class Books(Record):
    """One day of one world."""

    groups: GroupBooks
    channels: ChannelBooks
    seating: Seating
    won: Floats = array((GROUPS, GROUPS), "f8")
    """What each group won from each other, before fees."""


class Seat(Record):
    """A row of the table `sittings`."""

    table: Index
    seat: Index
    account: Index
    group: Index
    channel: Index
    rounds: Index
    most_rounds: Index
    all_in: bool
    opening: int
    closing: int
    fees: int


@compiled(entry=True)
def open_day(terms: Terms, books: Books, accounts: list[Account], day: int) -> None:
    own = books.groups
    for account in accounts:
        group = account.group
        if account.joins == day:
            account.balance = terms.bankroll[group]
            own.joined[group] += account.balance
            own.founded[group] += account.balance * account.founder
        account.net = account.refills = 0
        account.has_sat = account.was_all_in = False
        if not account.left:
            account.balance += terms.gift
            own.gifts[group] += terms.gift


@compiled(inline=True)
def _at_loss_limit(terms: Terms, account: Account) -> bool:
    return 0 < terms.loss_limit <= -account.net


@compiled(inline=True)
def _channel_for(terms: Terms, account: Account, key: int) -> int:
    """The channel that an account takes, or -1. Among channels with the same entry, it takes any."""
    best, best_rank, best_lot = -1, 0, 0
    for channel in range(terms.channels):
        entry, ceiling = terms.entry[channel], terms.ceiling[channel]
        if entry <= account.balance <= (ceiling or account.balance):
            rank = entry if account.balance >= terms.wanted[account.group, channel] else -entry
            lot = derive(key, channel)
            if best < 0 or rank > best_rank or (rank == best_rank and lot > best_lot):
                best, best_rank, best_lot = channel, rank, lot
    return best


@compiled(entry=True)
def queue_up(terms: Terms, books: Books, accounts: list[Account], seed: int, tickets: Ints) -> int:
    """Give a ticket to each account that wants a seat in this slot and is admitted, and return how many there are."""
    dice, queued = local(Stream), 0
    for number, account in enumerate(accounts):
        key, group = derive(seed, -1 - account.key), account.group  # The deals take the labels from 0 up.
        dice.counter = derive(key, _Chance.WISH)
        if uniform(dice) >= terms.chance[group] or account.left or _at_loss_limit(terms, account):
            continue
        if account.balance < terms.lowest_entry and account.refills < terms.refills:
            books.groups.refills[group] += terms.refill_amount - account.balance
            account.balance = terms.refill_amount
            account.refills += 1
        channel = _channel_for(terms, account, derive(key, _Chance.CHANNEL))
        if channel < 0:
            books.groups.shut_out[group] += 1
        else:
            tickets[queued] = channel << _CHANNEL_SHIFT | derive(key, _Chance.PLACE) & _PLACE | number
            queued += 1
    return queued


@compiled(entry=True)
def fill_tables(
    terms: Terms,
    books: Books,
    accounts: list[Account],
    tickets: Ints,
    sittings: list[Sitting],
    seats: list[Seat],
    ends: Ints,
) -> int:
    """Cut the sorted tickets into sittings, and return the number of seats.

    `ends` gets where each channel's sittings end.
    """
    place = table = filled = 0
    for channel in range(terms.channels):
        size = terms.seats[channel]
        while place + size <= len(tickets) and tickets[place + size - 1] >> _CHANNEL_SHIFT == channel:
            sitting, first = sittings[table], accounts[tickets[place] & _ACCOUNT]
            sitting.key, sitting.rounds = first.key, terms.rounds[first.group]
            sitting.played = sitting.wins = sitting.dealer_wins = 0
            sitting.payouts = sitting.points = 0.0
            for seat in range(size):
                row = seats[filled + seat]
                row.table, row.seat, row.channel, row.account = table, seat, channel, tickets[place + seat] & _ACCOUNT
                account = accounts[row.account]
                row.group, row.opening = account.group, account.balance
                sitting.rounds = min(sitting.rounds, terms.rounds[account.group])
                sitting.slot_of[seat] = seat * terms.groups + account.group
                sitting.balance[seat], sitting.fees[seat] = account.balance, 0
                within_limit = account.balance - account.net - terms.loss_limit + 1 if terms.loss_limit else 0
                sitting.floor[seat] = max(terms.entry[channel], within_limit)
            place, table, filled = place + size, table + 1, filled + size
        while place < len(tickets) and tickets[place] >> _CHANNEL_SHIFT == channel:
            books.seating.waited[accounts[tickets[place] & _ACCOUNT].group, channel] += 1
            place += 1
        ends[channel] = table
    return filled


@compiled(inline=True)
def _note_table(books: ChannelBooks, channel: int, sitting: Sitting) -> None:
    books.sittings[channel] += 1
    books.rounds[channel] += sitting.played
    books.wins[channel] += sitting.wins
    books.dealer_wins[channel] += sitting.dealer_wins
    books.payouts[channel] += sitting.payouts
    books.points[channel] += sitting.points


@compiled(entry=True)
def settle(terms: Terms, books: Books, accounts: list[Account], sittings: list[Sitting], seats: list[Seat]) -> None:
    """Carry the sittings' results to the accounts and into the books."""
    for place, row in enumerate(seats):
        sitting, account, group = sittings[row.table], accounts[row.account], row.group
        row.rounds, row.most_rounds = sitting.played, sitting.rounds
        row.closing, row.fees = sitting.balance[row.seat], sitting.fees[row.seat]
        row.all_in, net = row.closing < terms.lowest_entry, row.closing - row.opening
        account.balance, account.has_sat = row.closing, True
        account.net += net
        books.groups.net[group] += net
        books.groups.fees[group] += row.fees
        books.channels.fees[row.channel] += row.fees
        books.seating.sat[group, row.channel] += 1
        if not row.seat:
            _note_table(books.channels, row.channel, sitting)
        for other in seats[place - row.seat : place]:
            # At a table of more than two, a seat's result is shared evenly among the others.
            won = (net + row.fees - (other.closing - other.opening + other.fees)) / terms.seats[row.channel]
            if other.group != group:
                books.won[group, other.group] += won
                books.won[other.group, group] -= won
        if row.all_in:
            books.seating.all_ins[group, row.channel] += 1
            account.was_all_in = True
            account.all_ins += 1
            if account.all_ins == terms.quits_after[group]:
                books.groups.left[group] += account.balance
                account.balance, account.left = 0, True


@compiled(entry=True)
def close_day(terms: Terms, books: Books, accounts: list[Account]) -> None:
    own = books.groups
    for account in accounts:
        group = account.group
        own.money[group] += account.balance
        own.accounts[group] += not account.left
        own.founders[group] += account.founder and not account.left
        own.never_all_in[group] += account.founder and not account.all_ins
        own.playing[group] += account.has_sat
        own.all_in[group] += account.was_all_in
        own.at_loss_limit[group] += _at_loss_limit(terms, account)

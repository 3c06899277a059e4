"""Refusing a service that cannot work, before any of it is played."""

from collections.abc import Iterator

from manpan.base.errors import InputError, quoted
from manpan.base.text import Text
from manpan.simulate.service.plan import Service


def _is_ever_admitted(service: Service, bankroll: int) -> bool:
    """Whether an account that has never played comes to a balance that some channel admits."""
    daily = service.daily
    ranges = list(zip(service.entries, (each["ceiling"] for each in service.channels.values()), strict=True))
    gifts = [daily["gift"] * day for day in range(service.days + 1)]
    balances = {bankroll + each for each in gifts[1:]}
    if daily["refills"] and min(balances) < min(service.entries):
        balances |= {daily["refill_amount"] + each for each in gifts[:-1]}
    return any(entry <= each <= (ceiling or each) for each in balances for entry, ceiling in ranges)


def _faults(service: Service) -> Iterator[Text]:
    daily, lowest = service.daily, min(service.entries)
    for (name, channel), entry in zip(service.channels.items(), service.entries, strict=True):
        if service.rules_of(name)["refills"]:
            yield Text(
                "The channel {name} has the rule refills, but a service refills between sittings. Set the rule to 0, "
                "and give refills under [daily].",
                "{name} 채널에 refills 규칙이 있는데, 서비스에서는 매치와 매치 사이에 충전합니다. 이 규칙을 0으로 두고 "
                "[daily] 아래에 refills 값을 적으세요.",
            ).filled(name=quoted(name))
        if 0 < channel["ceiling"] < entry:
            yield Text(
                "The channel {name} admits nobody: its ceiling, {ceiling:,}, is below its entry, {entry:,}. Raise the "
                "ceiling, or set it to 0.",
                "{name} 채널에는 아무도 못 들어갑니다. 입장 상한({ceiling:,})이 입장 금액({entry:,})보다 낮습니다. "
                "상한을 올리거나 0으로 두세요.",
            ).filled(name=quoted(name), ceiling=channel["ceiling"], entry=entry)
    if daily["refills"] and daily["refill_amount"] < lowest:
        yield Text(
            "daily.refill_amount is {amount:,}, which does not reach the lowest entry, {lowest:,}. Raise it, or lower "
            "that entry.",
            "충전 금액(daily.refill_amount) {amount:,}원은 가장 낮은 입장 금액인 {lowest:,}원에 못 미칩니다. 충전 "
            "금액을 올리거나 입장 금액을 낮추세요.",
        ).filled(amount=daily["refill_amount"], lowest=lowest)
    gift = Text(" and the daily gift", "(출석 보상 별도)") if daily["gift"] else ""
    for name, group in service.groups.items():
        if group["sittings"] > service.slots:
            yield Text(
                "The group {name} wants {sittings:g} sittings a day, and a day has {slots} slots. Lower sittings, or "
                "raise slots.",
                "{name} 그룹은 하루에 {sittings:g}번 치려는데 하루의 시간대는 {slots}개입니다. sittings 값을 낮추거나 "
                "slots 값을 올리세요.",
            ).filled(name=quoted(name), sittings=group["sittings"], slots=service.slots)
        if not _is_ever_admitted(service, group["bankroll"]):
            yield Text(
                "No channel admits the group {name}, with its bankroll of {bankroll:,} won{gift}. Change the bankroll, "
                "or a channel's entry or ceiling.",
                "밑천이 {bankroll:,}원{gift}인 {name} 그룹이 들어갈 수 있는 채널이 없습니다. 밑천이나, 채널의 입장 "
                "금액 또는 입장 상한을 바꾸세요.",
            ).filled(name=quoted(name), bankroll=group["bankroll"], gift=gift)
    sizes = zip(service.accounts_by(service.days - 1), service.groups.values(), strict=True)
    if (playing := sum(size for size, group in sizes if group["sittings"])) < service.fewest_seats:
        yield Text(
            "A table needs {seats} accounts, and the service has {n} that want to play. Raise a group's count or "
            "sittings.",
            "한 테이블에 계정 {seats}개가 필요한데, 치려는 계정이 {n}개뿐입니다. 그룹의 count 값이나 sittings 값을 "
            "올리세요.",
        ).filled(seats=service.fewest_seats, n=playing)


def check_service(service: Service) -> None:
    service.check_limits()
    for fault in _faults(service):
        raise InputError(fault)

"""`audit`: two passes over a log, one for its settlements and one for its play. It does not use the driver."""

import math
import tempfile
from collections import Counter
from pathlib import Path

import polars as pl

from manpan.base.disk import trouble_with
from manpan.base.errors import ManpanError
from manpan.base.files import Json
from manpan.base.progress import notice, progress_bar, without_bar
from manpan.base.text import Text, language
from manpan.engine.core.logged import Fault
from manpan.engine.game import EXPERT
from manpan.players.spec import parse_player
from manpan.report.document import PAGE
from manpan.report.result import Result
from manpan.report.write import write_report
from manpan.simulate.workers import Workers
from manpan.store.claim import check_unused
from manpan.store.folder import RunFolder
from manpan.store.imported import PSEUDONYM
from manpan.store.spill import Spill
from manpan.store.summaries import readers
from manpan.store.tables import reading
from manpan.studies.audit.accounts import Favour, Pool, accounts_in
from manpan.studies.audit.accounts_page import Accounts, accounts_page, listed_accounts
from manpan.studies.audit.evidence import Evidence, in_order
from manpan.studies.audit.explain import explanations, troubled
from manpan.studies.audit.listing import Listing
from manpan.studies.audit.pairs import Form, pairs_in
from manpan.studies.audit.play import examined
from manpan.studies.audit.settlements import Checked, gaps_in
from manpan.studies.audit.settlements_page import Settlements, settlements_page
from manpan.studies.audit.shuffle import REPEATED, Sums, repeats
from manpan.studies.audit.shuffle_page import shuffle_page
from manpan.studies.audit.verdict import Verdict
from manpan.training.soundness import sound

AUDIT = "audit"
_BUCKET_ROUNDS, _SHOWN_ACCOUNTS = 100_000, 30
_IMAGINED, _MOST_OTHERS = 200_000, 8
"""A card is set against as many imagined ones as make about this many imagined rounds, and against at least one."""


def _settlements(workers: Workers, folder: RunFolder, scratch: Path) -> Settlements:
    def check(evidence: Evidence) -> tuple[int, Checked | None, list[pl.DataFrame]]:
        checked = Checked.of(evidence)
        lists = [checked.wrong_rounds(), checked.faulty_rounds(), gaps_in(evidence)]
        return int(checked.covered.sum()), checked if len(lists[0]) or len(lists[1]) else None, lists

    listings = [Listing(scratch / f"{name}.csv") for name in ("wrong_rounds", "not_replayed", "balance_gaps")]
    total, faults, firsts = Counter[str](), Counter[str](), dict[bool, Checked]()
    with progress_bar(Text("Settlements", "정산 검사"), folder.rounds) as advance:
        for rounds, (covered, checked, lists) in in_order(workers, folder, check):
            for listing, rows in zip(listings, lists, strict=True):
                listing.add(rows)
            stakes = lists[0]["at_stake"].drop_nulls()
            total.update(checked=covered, wrong=len(stakes), at_stake=sum(stakes))
            faults.update(lists[1]["fault"])
            firsts = {each: checked for each in (True, False) if checked and troubled(checked, each).any()} | firsts
            advance(rounds)
    changes = []
    if firsts:
        notice(Text("Looking for a setting that explains the differences.", "차이를 설명하는 설정을 찾는 중."))
        changes = explanations(workers, folder, firsts[True in firsts], True in firsts)
    return Settlements(folder, total["checked"], total["wrong"], total["at_stake"], faults, changes, *listings)


def _accounts(folder: RunFolder, sittings: Spill, scratch: Path, favour: Favour) -> Accounts:
    listing, pairs, busiest = Listing(scratch / "accounts.csv"), list[Json](), list[pl.DataFrame]()
    if not sittings.buckets:
        return Accounts(folder, None, listing, [], [], favour)
    pool, form = Pool.of(sittings), Form.of(sittings)
    for bucket in sittings:
        favour.add(accounts := accounts_in(bucket, pool))
        listing.add(listed_accounts(accounts, pool))
        pairs += pairs_in(bucket, form)
        busiest = [pl.concat([*busiest, accounts]).sort(-pl.col("rounds"), PSEUDONYM).head(_SHOWN_ACCOUNTS)]
    pairs.sort(key=lambda each: (-each["z"], each[PSEUDONYM]))
    return Accounts(folder, pool, listing, busiest[0].to_dicts(), pairs, favour)


def _play(workers: Workers, settlements: Settlements, scratch: Path) -> tuple[Verdict, Accounts]:
    """Judge the play under the rules that the server turned out to use, if they are known."""
    folder, changes = settlements.folder, dict(settlements.explained_by[:1])
    plan, game, rules = folder.plan, folder.plan.game, {**folder.plan.rules, **changes}
    judge = sound(game, rules, parse_player(game, EXPERT), plan.players, workers.jobs) if plan.logged_matches else None
    broken = sum(n for name, n in settlements.faults.items() if Fault[name.upper()] > Fault.BAD_DEAL)
    ranks_count = bool(changes and not settlements.wrong) or broken <= math.sqrt(folder.rounds) / 2
    others, buckets = min(max(_IMAGINED // folder.rounds, 1), _MOST_OTHERS), folder.rounds // _BUCKET_ROUNDS + 1
    deals, sittings, sums, size = Spill(scratch / "deals"), Spill(scratch / "sittings"), Sums(), 0
    with progress_bar(Text("Cards and accounts", "패와 계정 검사"), folder.rounds) as advance:
        for rounds, found in in_order(
            workers, folder, lambda each: examined(each.under(changes), judge, others, ranks_count)
        ):
            sums |= {test: sums[test] + own if test in sums else own for test, own in found.sums.items()}
            deals.add(pl.DataFrame({"deal": found.deals}), found.deals % (buckets // 10 + 1))
            if found.sittings is not None:
                sittings.add(found.sittings, found.sittings[PSEUDONYM].to_numpy() % buckets)
            size += len(found.deals)
            advance(rounds)
    pack = int(game.engine.cards_in_pack(game.new_state(rules, 1).visible))
    if size:
        seen = size - sum(each["deal"].n_unique() for each in deals)
        sums[REPEATED] = repeats(seen, size, pack.bit_count(), game.engine.HAND_SIZE, plan.seats)
    accounts = _accounts(folder, sittings, scratch, favour := Favour(plan.seats))
    cards = [Text(name, game.pack.korean[name]) for name in game.pack.spell(pack)]
    return Verdict(size, sums, cards, favour.findings()), accounts


def audit_folder(path: Path, out: Path | None, title: str, reported: bool, jobs: int | None) -> Result:
    folder = RunFolder.open(path)
    folder.check_has_tables(AUDIT)
    if out:
        check_unused(out, resumable=False)
    place = out or path / AUDIT
    try:
        if reported:
            place.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(prefix=".sorting-", dir=place if reported else None) as scratch,
            reading(folder),
            readers(jobs) as workers,
        ):
            settlements = _settlements(workers, folder, Path(scratch))
            verdict, accounts = _play(workers, settlements, Path(scratch))
            with without_bar():
                pages = {
                    "settlements": settlements_page(settlements),
                    "shuffle": shuffle_page(folder.plan, verdict),
                    "accounts": accounts_page(accounts, verdict),
                }
            listings = {"settlements": settlements.listings, "accounts": [accounts.listing]}
            for name, page in pages.items() if reported else ():
                figures = page.data | {"findings": page.document.sentences, "lang": language()}
                write_report(place / name, page.document.titled(title), figures, None)
                for listing in listings.get(name, ()):
                    listing.move_to(place / name)
    except OSError as error:
        raise ManpanError(trouble_with(error, place)) from None
    files = [place / name / PAGE for name in pages] if reported else []
    data = {"kind": AUDIT, **pages["settlements"].data, **pages["shuffle"].data, **accounts.to_json(real_ids=True)}
    findings = [each for page in pages.values() for each in (*page.document.findings, *page.document.cautions)]
    data["pages"] = dict(zip(pages, map(str, files), strict=False))
    return Result(data, findings, place if reported else None, next(iter(files), None), _more_pages=files[1:])

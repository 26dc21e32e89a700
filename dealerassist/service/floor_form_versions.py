"""What each of the floor's commands depends on, so that a form that was opened earlier is not taken for a later state.

The table's own version will not do, since it moves with every tap of the dealer's.
"""

from dealerassist.common.money import dollars
from dealerassist.service.auth.actors import Actor
from dealerassist.service.command_schemas import CommandRequest
from dealerassist.service.edit_versions import Editable, Unshown
from dealerassist.table import floor_commands as f
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.base import Box
from dealerassist.table.buy_ins.commands import CorrectBuyIn
from dealerassist.table.dispatch import require_to_hold


def _in_words(box: Box | None) -> str:
    return f"{box.label} (placed at {box.placed})" if box else "off"


def editable(table: AnyTable, command: str) -> Editable:
    fields: dict[str, str | Unshown] = {}
    if command in (f.OpenTable.name, f.SwapBox.name, f.CloseTable.name, f.MoveChips.name, f.CountTray.name):
        fields["the drop box"] = _in_words(table.box)
        count = table.last_tray_count
        fields["the tray's last count"] = f"{dollars(count.cents)} (at {count.version})" if count else "none"
    if command == f.CorrectTransfer.name:
        fields["the list of its fills and credits"] = Unshown(table.transfers_corrected)
    if command == CorrectBuyIn.name:
        fields["the list of its buy-ins"] = Unshown(table.buy_ins_changed)
    if command == f.ChangeJackpotBox.name:
        fields["the jackpot box"] = _in_words(table.jackpot_box)
    if command in (f.OpenTable.name, f.ChangeDeck.name):
        fields["the deck or set"] = table.deck or "not recorded"
    if command == f.AnswerCall.name:
        call = table.call and f"{'for an approval' if table.call.approval else 'for help'} {table.call.note}".strip()
        fields["the dealer's call"] = call or "cleared"
    if command == f.DecideDispute.name:
        fields["the complaint"] = f"“{table.hold}”" if table.hold else "decided"
    if command == f.RuleHand.name and isinstance(table, BankedTable):
        ruled = (f"seat {seat} {each.call} {each.outcome or ''}".strip() for seat, each in table.round.ruled.items())
        fields["the floor's ruling"] = ", ".join(ruled) or "none"
    if command in (f.DecideDispute.name, f.HoldRound.name, f.Waive.name, f.Forfeit.name, f.RuleHand.name):
        fields["the round"] = str(table.number)
    return Editable(f"Table {table.id}", fields)


def require_unchanged(table: AnyTable, actor: Actor, request: CommandRequest) -> None:
    if not actor.may("read"):  # the refusal describes the table, and a dealer sees only their own
        require_to_hold(table, actor.dealer)
    editable(table, request.command.name).require_unchanged(request.seen)

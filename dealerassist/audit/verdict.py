"""What a verifier is asked, and what it can say when everything holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from dealerassist.audit.checkpoint import Checkpoint, PublicKey
from dealerassist.audit.hash_checks import Fault, Mark, Unproved
from dealerassist.audit.merkle import Tree
from dealerassist.audit.replay.split import AnyReplayer
from dealerassist.audit.withheld import Withheld
from dealerassist.room.proof_events import WHY_STARTED, WhyStarted


@dataclass(frozen=True, slots=True)
class VerifyOptions:
    keys: Sequence[PublicKey] = ()
    held: Sequence[Checkpoint] = ()  # from somewhere that the room cannot reach
    replay: bool = True
    resume: bool = False  # take the entries under the newest held checkpoint as checked already
    progress: Callable[[int, int], None] = lambda done, total: None
    cores: int = 1  # with more, a long log is shared out among that many new processes

    def held_marks(self, own_keys: Sequence[PublicKey]) -> list[Mark]:
        for checkpoint in self.held:
            if not checkpoint.signed_by(self.keys or own_keys):
                whose = "the key that you gave" if self.keys else "this log's key"
                raise Fault(f"The held checkpoint of {checkpoint.size} entries is not signed by {whose}.")
        return sorted(Mark(each.size, each.root, "a held checkpoint") for each in self.held)

    @property
    def resumes_at(self) -> int:
        return max((each.size for each in self.held), default=0) if self.resume else 0


@dataclass
class Verdict:
    tree: Tree
    first: int = 0
    anchored_to: int = 0
    replayer: AnyReplayer | None = None
    notes: list[str] = field(default_factory=list)
    withheld: Withheld = field(default_factory=Withheld)
    shown: int | None = None  # how many entries it has, if they are picked from all over the log
    gaps: list[str] = field(default_factory=list)  # what could not be proved

    def lines(self, options: VerifyOptions) -> list[str]:
        size, first = self.tree.size, self.first
        which = f"entries {first:,} to {size - 1:,}" if first else f"{size:,} {'entry' if size == 1 else 'entries'}"
        if self.shown is not None:
            which = f"{self.shown:,} of its {size:,} entries"
        has_gaps = self.gaps or self.withheld.bearing_on_money or (self.replayer and self.replayer.unchecked)
        holds = "holds only as far as it could be checked" if has_gaps else "holds"
        said = [f"The log {holds}: {which}, with the root {self.tree.root().hex()}.", *self.gaps, *self.notes]
        said += self.withheld.in_words()
        if self.replayer and self.replayer.unchecked:
            said += [*self.replayer.unchecked, "To prove those, ask for this evidence to be exported again."]
        if self.replayer:
            said += [f"Replayed, and {self.replayer.rounds:,} rounds were ruled again.", *self.replayer.notes]
        else:
            said.append("Only hashes and signatures were checked: no round was ruled again.")
        if self.anchored_to <= first:
            said.append(
                "This is unanchored: no checkpoint held elsewhere covers it. A cut tail, an old backup put back, or a "
                "full rewrite signed with the room's own key would pass too. Give one with --checkpoint."
            )
        elif self.anchored_to < size:
            said.append(
                f"A held checkpoint covers the first {self.anchored_to:,} entries, and none covers the later ones."
            )
        else:
            said.append("A held checkpoint covers every entry.")
        if not options.keys:
            said.append(
                "No --key was given, so the key is unanchored: it came with the log, and anyone could have made both."
            )
        return said


def new_origin(seq: int, why: WhyStarted) -> str:
    gap = " Whatever came after its backup is not in this log." if why == "restored" else ""
    return f"Entry {seq:,} starts a new origin: the room was {WHY_STARTED[why]}.{gap}"


def require_signed(checkpoint: Checkpoint, key: PublicKey, options: VerifyOptions) -> None:
    if not checkpoint.signed_by(options.keys or [key]):
        raise Fault(f"Its checkpoint is not signed by {'the key that you gave' if options.keys else 'its own key'}.")


def anchored(verdict: Verdict, untied: list[Mark]) -> Verdict:
    """A forger would simply leave a proof out, so a checkpoint that would add cover may not go unchecked."""
    for mark in untied:
        why = f"The held checkpoint of {mark.size:,} entries could not be checked: this file has no proof for it."
        if verdict.anchored_to < min(mark.size, verdict.tree.size) and mark.size > verdict.first:
            raise Unproved(f"{why} All else holds. Ask for evidence that is exported with it as --checkpoint.")
        verdict.notes.append(why)
    return verdict

"""Every kind of step. Each finds its places on a page, runs there, and checks the result."""

from editorial.kinds.coding import Coding
from editorial.kinds.drawing import Drawing
from editorial.kinds.fetching import Fetching
from editorial.kinds.identity import Identity
from editorial.kinds.printing import BlockOutput, CellOutput, Doctest
from editorial.kinds.rehearsing import Rehearsal
from editorial.kinds.showing import Showing
from editorial.kinds.trying import Trial
from editorial.kinds.valued import Answer, BoundClaim, Ladder
from editorial.kinds.variation import Variation
from editorial.step import Kind

KINDS: tuple[Kind, ...] = (
    BoundClaim,
    CellOutput,
    Showing,
    BlockOutput,
    Doctest,
    Trial,
    Drawing,
    Coding,
    Rehearsal,
    Ladder,
    Answer,
    Identity,
    Variation,
    Fetching,
)

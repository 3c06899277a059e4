from manpan.engine.contract import Chooser, Engine, HiddenCards, Inputs
from manpan.engine.core.columns import CommonTables
from manpan.engine.core.state import CommonState, CommonView
from manpan.engine.settings.parameters import SearchBudget

engine: Engine[CommonState, CommonView, CommonTables]
hidden: HiddenCards[CommonState, CommonView]
inputs: Inputs[CommonView]
usual_move: Chooser[CommonView]
State: type[CommonState]
Budget: type[SearchBudget]

from etchdsl.machine.builder import Builder
from etchdsl.machine.instructions import NOTHING, Op, Tag
from etchdsl.machine.interpreter import Interpreter
from etchdsl.machine.pausing import make_resumable
from etchdsl.machine.program import ANSWER, STATUS, Program, Status

CARD = Tag("Card")


def weighing_program():
    """Three rounds, each of two questions. The total gains each answer times its weight, and the card once."""
    program = Program()
    total = program.state()
    for name in "first", "second":
        ask = Builder(name, 1)
        ask.store(STATUS, 0, Status.ASKING)
        answer = ask.result(Op.PAUSE, ())
        ask.store(total, 0, ask.load(total) + answer * ask.parameters[0])
        program.add(ask.finish(7))
    top = Builder("top")
    card = top.variable(5)
    top.function.tags[card.number] = CARD
    with top.count(1, 4) as (turn, _):
        top.call("first", turn)
        top.call("second", turn * 100)
    top.store(total, 0, top.load(total) + card * 1_000_000)
    top.store(STATUS, 0, Status.OVER)
    program.add(top.finish())
    run = Builder("run", 1)
    run.store(ANSWER, 0, run.parameters[0])
    run.call("top")
    program.add(run.finish(run.load(STATUS)))
    make_resumable(program)
    return program, total


def answer_all(program, state, answers):
    """Each answer gets a new scratch space, so the state alone must carry the game."""
    machine = Interpreter(program)
    return [machine.call("run", state, [0] * program.scratch_cells, answer) for answer in answers]


def test_a_paused_game_resumes_with_its_registers_and_then_clears_their_cells():
    program, total = weighing_program()
    state = list(program.opening)
    assert answer_all(program, state, [NOTHING, 1, 2, 3, 4, 5, 6]) == [Status.ASKING] * 6 + [Status.OVER]
    assert state[total.start] == 5_000_000 + 1 + 200 + 6 + 800 + 15 + 1800
    assert state[total.start + 1 :] == program.opening[total.start + 1 :]


def test_a_saved_card_can_be_swapped():
    program, total = weighing_program()
    state = list(program.opening)
    answer_all(program, state, [NOTHING])
    [(cell, tag)] = program.card_cells
    assert (tag, program.opening[cell.start], state[cell.start]) == (CARD, NOTHING, 5)
    state[cell.start] = 9
    answer_all(program, state, [0] * 6)
    assert state[total.start] == 9_000_000


def test_functions_that_are_never_paused_together_share_cells():
    program, total = weighing_program()
    # top: its point, the turn and the card; first or second: its point and the weight
    assert len(program.opening) - (total.start + 1) == 5

from coach.services.puzzles import days
from tests.twice.cases import Visit, case


@case("coach/puzzle/day.html", "coach:puzzle_day")
def answer_as_a_visitor():
    return Visit("/puzzle/", None, {"card": days.today().puzzle.view["hand"][0]})

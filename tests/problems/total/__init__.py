"""A+B, for test_new_problem.py. A case is the text of two digits, such as "3 4"."""


def read(text):
    return " ".join((text if isinstance(text, str) else text.read().decode()).split()), []


def answer(case):
    return [sum(map(int, case.split()))]


def output(case):
    yield b"%d\n" % answer(case)[0]


def numbered(number):
    return f"{number // 10 % 10} {number % 10}"


def smaller(case):
    a, b = map(int, case.split())
    return (f"{x} {y}" for x, y in ((a - 1, b), (a, b - 1)) if min(x, y) >= 0)

"""Raising, catching and cleaning up."""


class GameError(Exception):
    pass


class Blocked(GameError):
    def __init__(self, tile):
        super().__init__(f"{tile} is a wall")
        self.tile = tile


class Quiet(GameError):
    def __str__(self):
        return "hush"


class Door:
    def __init__(self, name, swallows=False):
        self.name, self.swallows = name, swallows

    def __enter__(self):
        print("open", self.name)
        return self

    def __exit__(self, kind, error, traceback):
        print("shut", self.name, kind and kind.__name__, error)
        return self.swallows


def step(n):
    if n == 1:
        raise Blocked((n, 2))
    if n == 2:
        raise Quiet
    if n == 3:
        raise ValueError("bad", n)
    assert n != 4, f"{n} is unlucky"
    return [10][n]


def attempt(n):
    stage = "start"
    try:
        stage = 1
        result = step(n)
        stage = 2.5
    except Blocked as error:
        return error.tile, str(error), error.args
    except (GameError, ValueError, AssertionError) as error:
        return repr(error), f"{error}"
    except LookupError:
        return stage
    else:
        return result, stage
    finally:
        print("tried", n)


def loop():
    for n in range(4):
        try:
            if n == 1:
                continue
            if n == 3:
                break
            print("body", n)
        finally:
            print("finally", n)
    try:
        return 1
    finally:
        return 2


def positive(n):
    if n < 0:
        raise ValueError("negative")
    return n


def deep(n):
    return deep(n - 1) + 1 if n else step(1)


def main():
    for n in range(6):
        print(attempt(n))
    print(loop())
    with Door("a") as door, Door("b", True):
        print(door.name)
        step(2)
    try:
        with Door("c"):
            try:
                deep(50)
            except GameError as error:
                raise KeyError("lost") from error
    except Exception as error:
        print(type(error).__name__, error)
    for value in (1, -1, "a", None, 2.5, [1]):
        try:
            print(positive(value))
        except (TypeError, ValueError) as error:
            print(error)
    for act in (lambda: None.size, lambda: 1 + "a", lambda: "a" + 1, lambda: len(3), lambda: (1, 2)[2], lambda: n[0]):
        try:
            try:
                act()
            except ZeroDivisionError:
                print("never")
        except Exception as error:
            print(repr(error))
    try:
        try:
            sorted([3, 1], key=step)
        except ValueError:
            print("again")
            raise
    except ValueError as error:
        print(error.args)

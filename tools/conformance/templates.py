"""The pieces that generated programs are made of. `<kind>` stands for an expression that gives that kind of value.

Ints are kept far below 64 bits, and no piece asks for what compiled code cannot match.
"""


def _options(text: str) -> list[str]:
    return [option.strip() for line in text.strip().splitlines() for option in line.split(" ; ")]


def _by_kind(**texts: str) -> dict[str, list[str]]:
    return {kind: _options(text) for kind, text in texts.items()}


LEAVES = _by_kind(
    int="a ; b ; 0 ; 1 ; -3 ; 7 ; len(xs) ; box.value ; bump()",
    bool="True ; flag ; (maybe is None)",
    float="real ; 0.5 ; (-2.25)",
    str="text ; '' ; 'ab'",
    list="xs ; ys ; [a, 2, b] ; box.items",
    maybe="maybe ; table.get(a)",
    pair="pair ; (b, a)",
    number="number ; <int> ; <float> ; <bool>",
    mixed="mixed ; <number> ; <str> ; None ; <pair>",
    shape="shape ; Square(a) ; Circle(real) ; Shape()",
    set="group ; set(xs) ; {a, b, 16} ; {24, 8, 0}",
    iterator="stream ; iter(xs[:5]) ; counted(3)",
    counts="tally ; Counter(text)",
)
BRANCHES = _by_kind(
    int="""
        (<int> + <int>) ; (<int> - <int>) ; (<int> & <int>) ; (<int> | <int>) ; (<int> ^ <int>) ; (-<int>)
        (<int> * <int> % 1009) ; (<int> // (<int> or 2)) ; (<int> % (<int> or -5)) ; (~<int> >> 1) ; (<bool> + <bool>)
        (<int> if <bool> else <int>) ; (<maybe> or <int>) ; (<int> and <int>) ; (<list> + [0])[<int> % 2 - 1]
        <pair>[<int> % 2] ; table.get(<int>, <int>) ; table.setdefault(<int>, <int>) ; min(<int>, <int>) ; noted(<int>)
        max(<list>, default=<int>) ; sum(x % 9 for x in <list> if <bool>) ; round(<float>) ; len(<str>) ; int(<number>)
        <str>.find(<str>) ; (lambda n: n - b)(<int>) ; len(<set>) ; next(<iterator>, <int>) ; risky(<int>)
        <shape>.corners ; total(<int>, *<list>, scale=<int> % 3) ; total(*<pair>) ; cached(<int> % 9) ; <list>[<int>]
        (hash(<mixed>) % 101) ; random.randint(0, 9) ; <counts>[<str>] ; bisect(sorted(<list>), <number>)
        reduce(operator.sub, <iterator>, <int>) ; partial(total, <int>, scale=2)(<int>) ; table[<int>]
    """,
    bool="""
        (<int> < <int> <= <int>) ; (<number> >= <number>) ; (<str> < <str>) ; (<list> <= <list>) ; (<pair> > <pair>)
        (<maybe> == <int>) ; (<int> in <list>) ; (<int> not in table) ; (not <list>) ; (xs is <list>) ; bool(<mixed>)
        (<bool> and <bool>) ; (<bool> or <bool>) ; any(x > <int> for x in <iterator>) ; (<mixed> == <mixed>)
        isinstance(<mixed>, int | str) ; isinstance(<shape>, Square) ; (<set> <= <set>) ; (<number> in <set>)
        (<shape> < <shape>) ; (<int> in <iterator>)
    """,
    float="""
        (<float> + <number>) ; (<int> / 7) ; (<float> * <float> % 11) ; (<float> // 0.3) ; round(<float>, 1)
        math.sin(<number> % 99) ; math.log(abs(<number>) + 0.5) ; (abs(<float>) ** 0.7) ; random.random()
    """,
    number="""
        (<number> + <number>) ; (<number> * <number> % 13) ; min(<number>, <number>) ; (<number> or <number>)
        <shape>.area() ; sum([<number>, <number>, <number>]) ; (<number> if <bool> else <number>) ; abs(<number>)
        (2 ** (<int> % 5 - 2)) ; (<number> // (<number> or 1) % 50) ; max((x * <number> for x in <list>), default=0)
    """,
    mixed="""
        (<mixed> if <bool> else <mixed>) ; (<mixed> or <mixed>) ; (<mixed> and <mixed>) ; [<mixed>, <mixed>][<int> % 2]
        {'k': <mixed>, 'ab': <mixed>}.get(<str>) ; <maybe> ; first(<mixed>, <mixed>)
    """,
    str="""
        (<str> + <str>) ; <str>[<int>:<int>] ; str(<mixed>) ; repr(<pair>) ; format(<float>, '.2f') ; (<str> or <str>)
        ('%s|%4d|%.1f' % (<mixed>, <number>, <number>)) ; '{1}{0!r:>4}'.format(<mixed>, <number>) ; str(<shape>)
        described(<mixed>) ; described(<list>) ; described(<shape>) ; ''.join(set(<str>)) ; <shape>.title()
    """,
    list="""
        (<list> + <list>) ; <list>[<int>:<int>] ; <list>[::<int> or -1] ; (<list> or <list>) ; [*<pair>, <int>]
        sorted(<list>, key=lambda n: n % 3, reverse=<bool>) ; [x + <int> for x in <list> if <bool>] ; list(table)
        [x - y for x, y in zip(<list>, reversed(<list>))] ; list(<set>) ; list(<iterator>) ; copy.deepcopy(<list>)
        [sum(column) for column in zip(*[<list>, <list>])] ; random.sample(range(9), 2) ; list(<counts>.values())
        [key + len(list(run)) for key, run in groupby(<iterator>)] ; [x * y % 9 for x, y in combinations(<list>[:4], 2)]
    """,
    maybe="(<int> if <bool> else None) ; next((x for x in <list> if x > <int>), None) ; table.pop(<int>, None)",
    pair="(<int>, <int>) ; divmod(<int>, 4) ; min(<pair>, <pair>) ; <pair>[::-1] ; Point(<int>, <int>)",
    shape="Square(<int> % 9) ; Circle(<number> % 9) ; max(<shape>, <shape>) ; copy.copy(<shape>) ; <shape>.grown()",
    set="""
        (<set> | <set>) ; (<set> & <set>) ; (<set> - <set>) ; (<set> ^ <set>) ; {x * 8 % 99 for x in <list>}
        {*<set>, <int>} ; <set>.union(<iterator>) ; (table.keys() - <set>) ; set(table)
    """,
    iterator="""
        counted(<int> % 5) ; both((x for x in <iterator>), <list>) ; both(chain(<pair>, <iterator>), <list>)
        (x + 1 for x in <iterator>) ; map(noted, <list>[:4])
        filter(None, <iterator>) ; islice(<iterator>, 2) ; chain(<pair>, <iterator>) ; accumulate(<list>[:5])
        iter(Countdown(<int> % 4)) ; (x * y % 7 for x, y in enumerate(<iterator>)) ; iter(set(<set>))
    """,
    counts="(<counts> + <counts>) ; (<counts> - <counts>) ; Counter(<str>)",
)
STATEMENTS = _options("""
    a = <int> % 1000 ; b -= <int> % 50 ; a, b = <pair> ; flag = <bool> ; real = <float> % 99 ; text = <str>[:9]
    maybe = <maybe> ; pair = <pair> ; xs = <list>[:9] ; ys = xs ; xs.append(<int>) ; ys += <list>[:2]
    xs[<int>] += <int> ; del ys[<int>:<int>] ; table[<int>] = <int> ; box.value += <int> ; box.items = ys
    print(<int>, <str>, <list>) ; print((a := <int> % 99) + a, <float>) ; if maybe is not None: b = maybe
    if <bool> and <bool>: return ; number = <number> % 99 ; number += <number> % 9 ; mixed = <mixed> ; shape = <shape>
    group = set(<set>) ; group.add(<int>) ; group -= <set> ; group.discard(<int>) ; if group: a = group.pop() % 99
    stream = iter(list(<iterator>)) ; stream = counted(<int> % 6) ; tally.update(<str>) ; a, *ys = <list>[:9]
    print(<mixed>, <number>, <set>, <counts>) ; if isinstance(mixed, int): a = mixed % 99 ; bag.append(<mixed>)
    if <bool>: raise Trouble(<int>) ; assert <bool> or <bool>, <str> ; random.shuffle(xs) ; print(*<iterator>)
""")
IN_LOOPS = _options("if <bool>: break ; if <bool>: continue")
# Each is the headings of one statement's blocks.
LOOPS = [
    ["for a in <list>[:3]:"],
    ["for b in range(<int> % 4):", "else:"],
    ["while goes_on():", "else:"],
    ["for a in islice(<iterator>, 3):"],
    ["for mixed in (<mixed>, <mixed>):"],
    ["for b in set(<set>):"],
]
BLOCKS = [
    ["if <bool>:"],
    ["if <maybe>:", "else:"],
    ["if <mixed>:", "elif <bool>:", "else:"],
    ["try:", "except Trouble:"],
    ["try:", "except LookupError:", "except (ValueError, AssertionError):", "else:"],
    ["try:", "except Exception:", "finally:"],
    ["try:", "finally:"],
    ["with Guard(<bool>) as b:"],
    ["with announced(<str>):"],
]
SUBJECTS = _options("<mixed> ; <list> ; <shape> ; (<number>, <str>)")
CASES = _options("""
    case 0 | 1 | 'ab': ; case int(a): ; case float(real) if <bool>: ; case None: ; case str() as text:
    case [int(a), int(b)]: ; case [_, _, *_]: ; case Square(side=int(b)): ; case Shape(): ; case (_, ''):
""")
START = [
    "a, b, flag, real, text, xs, ys, pair, maybe = 3, -8, False, 1.5, 'ant', [4, -1, 4, 9], [0], (1, 2), table.get(1)",
    "number, mixed, shape, group, stream, tally, bag = 2, None, Square(2), {9, 1}, counted(4), Counter('aab'), []",
]
END = "print(a, b, flag, real, text, xs, ys, pair, maybe, number, mixed, shape, group, list(stream), tally, bag)"

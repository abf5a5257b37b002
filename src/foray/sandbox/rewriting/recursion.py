"""Finding the functions that could make the call stack deep. Most bots have none."""

from foray.sandbox.rewriting.survey import Survey

UNCOUNTED_SLOTS = 16_384
"""How much of the stack may go uncounted at each of its ends. Together the two fill half of the ordinary stack."""


def deep_functions(survey: Survey) -> set[int]:
    """The functions that can have many frames both above and below them, as every recursive function can."""
    # An indirect call goes through an extra node for its shape of type, which keeps the graph as small as the code.
    shapes = [signature.shape() for signature in survey.signatures]
    nodes = {shape: node for node, shape in enumerate(dict.fromkeys(shapes), len(survey.functions))}
    slots = [function.slots for function in survey.functions] + [0] * len(nodes)
    callees = [
        function.callees | {nodes[shapes[index]] for index in function.indirect_types} for function in survey.functions
    ]
    callees += [set() for _ in nodes]
    for index in survey.referenced:
        callees[nodes[survey.functions[index].signature.shape()]].add(index)
    callers: list[set[int]] = [set() for _ in slots]
    for caller, called in enumerate(callees):
        for callee in called:
            callers[callee].add(caller)
    return set(range(len(survey.functions))) - _near_end(slots, callees, callers) - _near_end(slots, callers, callees)


def _near_end(slots: list[int], onward: list[set[int]], back: list[set[int]]) -> set[int]:
    """The nodes from which every path along `onward` ends within UNCOUNTED_SLOTS."""
    waiting = [len(nodes) for nodes in onward]
    longest = [0] * len(slots)
    ready = [node for node, count in enumerate(waiting) if count == 0]
    found = set()
    while ready:
        node = ready.pop()
        length = longest[node] + slots[node]
        if length > UNCOUNTED_SLOTS:
            continue
        found.add(node)
        for earlier in back[node]:
            longest[earlier] = max(longest[earlier], length)
            waiting[earlier] -= 1
            if waiting[earlier] == 0:
                ready.append(earlier)
    return found

"""Finding the functions that could make the call stack deep. Most bots have none."""

from foray.sandbox.rewriting.survey import Survey

UNCOUNTED_SLOTS = 16_384
"""How much of the stack may go uncounted at each of its ends. Together the two fill half of the ordinary stack."""


class CallGraph:
    def __init__(self, survey: Survey) -> None:
        self._functions = functions = survey.functions
        # An indirect call goes through an extra node for its shape of type, which keeps the graph as small as the code.
        shapes = [signature.shape() for signature in survey.signatures]
        nodes = {shape: node for node, shape in enumerate(dict.fromkeys(shapes), len(functions))}
        self._slots = [function.slots for function in functions] + [0] * len(nodes)
        self._callees = [each.callees | {nodes[shapes[index]] for index in each.indirect_types} for each in functions]
        self._callees += [set() for _ in nodes]
        for index in survey.referenced:
            self._callees[nodes[functions[index].signature.shape()]].add(index)
        self._callers: list[set[int]] = [set() for _ in self._slots]
        for caller, called in enumerate(self._callees):
            for callee in called:
                self._callers[callee].add(caller)

    def deep_functions(self) -> set[int]:
        """The functions that can have many frames both above and below them, as every recursive function can."""
        near_start = self._near_end(self._callers, self._callees, UNCOUNTED_SLOTS)
        return set(range(len(self._functions))) - near_start - self.needing_at_most(UNCOUNTED_SLOTS)

    def needing_at_most(self, slots: int) -> set[int]:
        """The functions that never take more slots than this, together with all that they call."""
        return self._near_end(self._callees, self._callers, slots)

    def _near_end(self, onward: list[set[int]], back: list[set[int]], slots: int) -> set[int]:
        """The nodes from which every path along `onward` ends within that many slots."""
        waiting = [len(nodes) for nodes in onward]
        longest = [0] * len(onward)
        ready = [node for node, count in enumerate(waiting) if count == 0]
        found = set()
        while ready:
            node = ready.pop()
            length = longest[node] + self._slots[node]
            if length > slots:
                continue
            found.add(node)
            for earlier in back[node]:
                longest[earlier] = max(longest[earlier], length)
                waiting[earlier] -= 1
                if waiting[earlier] == 0:
                    ready.append(earlier)
        return found

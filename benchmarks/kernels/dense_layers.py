"""A small neural network picks a move for each of many inputs."""

from dice import Dice

SIZES = [48, 32, 32, 5]


def layer(weights, biases, inputs):
    return [sum(w * x for w, x in zip(row, inputs)) + bias for row, bias in zip(weights, biases)]


def forward(network, inputs):
    for weights, biases in network[:-1]:
        inputs = [max(0.0, value) for value in layer(weights, biases, inputs)]
    weights, biases = network[-1]
    return layer(weights, biases, inputs)


def run(seed):
    dice = Dice(seed)

    def numbers(count):
        return [dice.below(2001) / 1000 - 1 for _ in range(count)]

    network = [([numbers(before) for _ in range(after)], numbers(after)) for before, after in zip(SIZES, SIZES[1:])]
    total = 0
    for _ in range(60):
        scores = forward(network, numbers(SIZES[0]))
        total = total * 5 % 1_000_003 + scores.index(max(scores))
    return total

from collections import defaultdict, deque
from enum import IntEnum

ALPHA, GAMMA = 0.5, 0.9
seed = 12345


class Act(IntEnum):
    LEFT = 0
    RIGHT = 1
    JUMP = 2


def random() -> float:
    global seed
    seed ^= (seed << 13) & 0xFFFFFFFF
    seed ^= seed >> 17
    seed ^= (seed << 5) & 0xFFFFFFFF
    return seed / 2**32


def step(state: int, action: Act) -> tuple[int, float, bool]:
    state = max(0, state + [-1, 1, 2][action])
    if state == 4:
        return 0, -5, False
    return state, 10 if state >= 7 else -0.1, state >= 7


class Agent:
    epsilon = 1.0

    def __init__(self):
        self.q = defaultdict(lambda: [0.0] * len(Act))
        self.memory = deque(maxlen=20)
        self.last_action = None

    def act(self, state: int) -> Act:
        if random() < self.epsilon:
            self.last_action = Act(int(random() * len(Act)))
        else:
            values = self.q[state]
            self.last_action = Act(values.index(max(values)))
        return self.last_action

    def learn(self):
        for state, action, reward, following, done in self.memory:
            target = reward + (0 if done else GAMMA * max(self.q[following]))
            self.q[state][action] += ALPHA * (target - self.q[state][action])
        self.epsilon = max(0.05, self.epsilon * 0.99)


def main():
    agent = Agent()
    returns = []
    for episode in range(1, 61):
        state, total, done = 0, 0, False
        while not done:
            action = agent.act(state)
            following, reward, done = step(state, action)
            agent.memory.append((state, action, reward, following, done))
            agent.learn()
            state, total = following, total + reward
        returns.append(total)
        if episode % 20 == 0:
            print(f"episode {episode:>3}: mean {sum(returns[-20:]) / 20:7.3f}, epsilon={agent.epsilon:.2f}")
    print({state: max(Act, key=lambda a: values[a]).name for state, values in sorted(agent.q.items())})

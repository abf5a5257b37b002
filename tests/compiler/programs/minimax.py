import math
from typing import Optional

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
Board = list[Optional[str]]
table = {}
stats = {"nodes": 0, "cuts": 0}


def winner(board: Board) -> Optional[str]:
    for a, b, c in LINES:
        if board[a] and board[a] == board[b] == board[c]:
            return board[a]
    return None


def alphabeta(
    board: Board, player: str, depth: int = 0, alpha: float = -math.inf, beta: float = math.inf
) -> tuple[float, Optional[int]]:
    stats["nodes"] += 1
    key = (tuple(board), player, alpha, beta, depth)
    if key in table:
        return table[key]
    if won := winner(board):
        return (10 - depth if won == "X" else depth - 10), None
    moves = [i for i, cell in enumerate(board) if cell is None]
    if not moves:
        return 0, None
    maximizing = player == "X"
    best_score, best_move = (-math.inf if maximizing else math.inf), None
    for move in sorted(moves, key=lambda m: (m != 4, m % 2)):
        board[move] = player
        score, _ = alphabeta(board, "O" if maximizing else "X", depth + 1, alpha, beta)
        board[move] = None
        if (score > best_score) if maximizing else (score < best_score):
            best_score, best_move = score, move
        if maximizing:
            alpha = max(alpha, score)
        else:
            beta = min(beta, score)
        if beta <= alpha:
            stats["cuts"] += 1
            break
    table[key] = (best_score, best_move)
    return best_score, best_move


def main() -> None:
    board = [None] * 9
    board[1] = "O"
    player = "X"
    while winner(board) is None and None in board:
        score, move = alphabeta(board, player)
        board[move] = player
        print(f"{player} -> {move} ({score:+.0f})")
        player = {"X": "O", "O": "X"}[player]
    print("\n".join(" ".join(cell or "." for cell in board[i : i + 3]) for i in range(0, 9, 3)))
    print(winner(board) or "draw", stats)

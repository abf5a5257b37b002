#include "dice.h"

enum { COLUMNS = 7, ROWS = 6 };
typedef struct { int cells[COLUMNS * ROWS], heights[COLUMNS], player; } Board;

static int list_moves(const Board *board, int *moves) {
    int count = 0;
    for (int column = 0; column < COLUMNS; column++) if (board->heights[column] < ROWS) moves[count++] = column;
    return count;
}

static int run_length(const Board *board, int column, int row, int dx, int dy) {
    int length = 0;
    column += dx, row += dy;
    while (0 <= column && column < COLUMNS && 0 <= row && row < ROWS &&
           board->cells[row * COLUMNS + column] == board->player) {
        length++;
        column += dx, row += dy;
    }
    return length;
}

static bool play(Board *board, int column) {
    static const int LINES[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    int row = board->heights[column]++;
    board->cells[row * COLUMNS + column] = board->player;
    for (int line = 0; line < 4; line++) {
        int dx = LINES[line][0], dy = LINES[line][1];
        if (run_length(board, column, row, dx, dy) + run_length(board, column, row, -dx, -dy) >= 3) return true;
    }
    board->player = 3 - board->player;
    return false;
}

static int playout(void) {
    Board board = {.player = 1};
    int moves[COLUMNS];
    for (int count; (count = list_moves(&board, moves));) if (play(&board, moves[below(count)])) return board.player;
    return 0;
}

RUN {
    state = seed;
    int wins[3] = {};
    for (int round = 0; round < 300; round++) wins[playout()]++;
    return wins[1] * 1000 + wins[2];
}

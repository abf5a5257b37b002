/* Foray's SDK for C and C++. Link with libforay.a, and define `bot_tick`.
 *
 * - The world that `bot_tick` is given lasts until it returns. A maze and a board last all match.
 * - Any other pointer that a call returns is yours until you free it, and may be kept from tick to tick.
 * - A call with `out` and `room` writes at most `room` items, and returns how many there are in all.
 */
#ifndef FORAY_H
#define FORAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

$declarations

/* Add UTF-8 to the log. `printf` does this too. */
void foray_print(const char *text, size_t size);
/* Forfeit the match, with this message as the detail. */
__attribute__((noreturn)) void foray_fail(const char *text, size_t size);

/* Yours to define. It is called before every tick. */
foray_action bot_tick(const foray_world *world);
/* Yours to define, if you want it. It is called once with the first world, and has far more fuel than a tick. */
void bot_setup(const foray_world *world);

#include "foray_linking.h"

#ifdef __cplusplus
}
#endif

#endif

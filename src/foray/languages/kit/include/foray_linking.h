/* What foray.h adds to a bot so that it links well. A bot calls none of this itself. */

#ifdef __wasm__
/* The library has the contract's exports, so the linker must take it even if the bot calls nothing in it. */
__attribute__((used)) static void (*const foray_needed)(const char *, size_t) = foray_print;
#endif

#ifdef __wasi__
/* The C library reaches its standard streams through these four calls of WASI. Defining them here sends `printf` to the
 * log, and leaves the module with no import. */
#include <wasi/api.h>

#define FORAY_WASI(name) __attribute__((weak)) int32_t __imported_wasi_snapshot_preview1_##name

FORAY_WASI(fd_write)(int32_t file, const __wasi_ciovec_t *parts, size_t count, size_t *written) {
    if (file != 1 && file != 2) return __WASI_ERRNO_BADF;
    *written = 0;
    for (const __wasi_ciovec_t *part = parts; part < parts + count; part++) {
        foray_print((const char *)part->buf, part->buf_len);
        *written += part->buf_len;
    }
    return __WASI_ERRNO_SUCCESS;
}

/* The streams pass for a terminal, so that each line is written as soon as it ends. */
FORAY_WASI(fd_fdstat_get)(uint32_t file, __wasi_fdstat_t *status) {
    if (file > 2) return __WASI_ERRNO_BADF;
    status->fs_filetype = __WASI_FILETYPE_CHARACTER_DEVICE;
    status->fs_flags = 0;
    status->fs_rights_base = file ? __WASI_RIGHTS_FD_WRITE : __WASI_RIGHTS_FD_READ;
    status->fs_rights_inheriting = 0;
    return __WASI_ERRNO_SUCCESS;
}

FORAY_WASI(fd_seek)(uint32_t file, int64_t offset, int32_t whence, void *place) {
    (void)offset, (void)whence, (void)place;
    return file > 2 ? __WASI_ERRNO_BADF : __WASI_ERRNO_SPIPE;
}

FORAY_WASI(fd_close)(uint32_t file) { return file > 2 ? __WASI_ERRNO_BADF : __WASI_ERRNO_SUCCESS; }

/* The part of zig's C library that is written in Zig has its own name for that call. */
__attribute__((weak)) int32_t foray_close_for_zig(uint32_t file) __asm__("fd_close|wasi_snapshot_preview1");
int32_t foray_close_for_zig(uint32_t file) { return __imported_wasi_snapshot_preview1_fd_close(file); }
#endif

"""The C of each primitive: an expression, or a statement that sets `{result}`. The numbers are its operands."""

PRIMITIVES = {
    # Those of library/intrinsics.pyi.
    "new_array": "NEW_ARRAY({result}, {1}, {site})",
    "move_items": "move_bytes(runtime, {0} + {1}, {2} + {3}, {4} * sizeof *{0})",
    "zero_items": "__builtin_memset({0}, 0, {1} * sizeof *{0})",
    "same_bits": "same_bytes({0}, {1}, {2} * sizeof *{0})",
    "address": "(uintptr_t){0}",
    "bytes_at": "(void *)(uintptr_t){0}",
    "load_byte": "*(uint8_t *)(uintptr_t){0}",
    "store_byte": "*(uint8_t *)(uintptr_t){0} = {1}",
    "load_word": "*(Word *)(uintptr_t){0}",
    "store_word": "*(Word *)(uintptr_t){0} = {1}",
    "prefetch": "(__builtin_prefetch({0}), __builtin_prefetch((char *)({0} + 1) - 1))",
    "prefetch_item": "__builtin_prefetch({0} + {1})",
    "call_foreign": "((int64_t (*)({word_types}))(intptr_t){0})({words})",
    "write_log": "log_text(runtime, (Text *){0}, LOG_BYTES)",
    "side_seed": "side_seed[{0}]",
    "is_below": "(uint64_t){0} < (uint64_t){1}",
    "unsigned_shift_right": "(uint64_t){0} >> ({1} & 63)",
    "unsigned_divide": "(uint64_t){0} / (uint64_t){1}",
    "count_ones": "__builtin_popcountll({0})",
    "leading_zeros": "{0} ? __builtin_clzll({0}) : 64",
    "trailing_zeros": "{0} ? __builtin_ctzll({0}) : 64",
    "truncate": "(int64_t){0}",
    "float_bits": "__builtin_bit_cast(int64_t, (double){0})",
    "float_from_bits": "__builtin_bit_cast(double, (int64_t){0})",
    "magnitude": "__builtin_fabs({0})",
    "with_sign": "__builtin_copysign({0}, {1})",
    "square_root": "__builtin_sqrt({0})",
    # Collecting.
    "is_collection_due": "UNLIKELY(is_collection_due(runtime))",
    "collect": "COLLECT({0})",
    # Exceptions.
    "start_raising": "runtime->is_raising = true, runtime->site = {site}",
    "is_raising": "UNLIKELY(runtime->is_raising)",
    "stop_raising": "runtime->is_raising = false, {result} = runtime->site",
}

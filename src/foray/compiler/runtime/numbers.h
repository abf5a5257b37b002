// Arithmetic that C has no exact operator for.

static ALWAYS_INLINE bool multiply_overflows(int64_t left, int64_t right, int64_t *product) {
#ifdef __wasm__
    // The built-in would need a 128-bit multiplication, which costs about 90 fuel.
    *product = left * right;
    if (__builtin_constant_p(right) && right > 0) return left < INT64_MIN / right || left > INT64_MAX / right;
    if (__builtin_constant_p(left) && left > 0) return right < INT64_MIN / left || right > INT64_MAX / left;
    if (!UNLIKELY((uint64_t)(left | right) >> 31)) return false;
    if (!UNLIKELY(left != (int32_t)left || right != (int32_t)right)) return false;
    if (left == -1) return right == INT64_MIN;
    // Opaque, or the optimiser would turn the test back into that built-in.
    int64_t wrapped = *product;
    __asm__("" : "+r"(wrapped));
    return left && wrapped / left != right;
#else
    return __builtin_mul_overflow(left, right, product);
#endif
}

// A number whose sign is that of `whole - real`, or NaN if `real` is.
static ALWAYS_INLINE double compare_int_to_float(int64_t whole, double real) {
    if ((double)whole != real) return (double)whole - real;
    return real >= 0x1p63 ? -1 : whole - (int64_t)real;
}

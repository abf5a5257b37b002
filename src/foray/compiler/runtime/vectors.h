// Only a program that uses vectors has this file. It comes first, so that every function may use SIMD.
#define VECTOR(name, item) typedef item __attribute__((vector_size(4 * sizeof(item)), may_alias, aligned(1))) name;
VECTOR(Lanes, float) VECTOR(Bits, unsigned) VECTOR(Shorts, short) VECTOR(Bytes, unsigned char)
typedef float __attribute__((may_alias, aligned(1))) Single;
typedef int __attribute__((may_alias, aligned(1))) HalfWord;
#ifdef __wasm__
#pragma clang attribute push(__attribute__((target("simd128"))), apply_to = function)
#endif

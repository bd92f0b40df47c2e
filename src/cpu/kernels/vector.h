/* The vector type and its shuffles: all that the kernels know about an instruction set.
 *
 * The build defines WF_TARGET, WF_SCALAR_BYTES and WF_VECTOR_BYTES. Shuffles are cheap only within
 * a 16-byte chunk, so a vector keeps its lanes in the order in which such shuffles leave them when
 * they separate interleaved values: 0 1 4 5 2 3 6 7 for eight floats. */
#ifndef WF_CPU_KERNELS_VECTOR_H
#define WF_CPU_KERNELS_VECTOR_H

#include <stddef.h>
#include <string.h>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

#define WF_INLINE static inline __attribute__((always_inline, unused))

/* A name with the target appended, for what the files of one target share. */
#define WF_PASTE(name, target) name##_##target
#define WF_EXPAND_AND_PASTE(name, target) WF_PASTE(name, target)
#define WF_FOR_TARGET(name) WF_EXPAND_AND_PASTE(name, WF_TARGET)

#if WF_SCALAR_BYTES == 4
typedef float scalar;
typedef int lane_number;
#else
typedef double scalar;
typedef long long lane_number;
#endif

/* The names `real`, `real2` and REAL are the expression printer's. */
typedef scalar real __attribute__((vector_size(WF_VECTOR_BYTES)));
typedef struct real2 {
    real x, y;
} real2;
#define REAL(literal) splat((scalar)(literal))

typedef lane_number lane_numbers __attribute__((vector_size(WF_VECTOR_BYTES)));

enum {
    LANES = WF_VECTOR_BYTES / WF_SCALAR_BYTES,
    CHUNK_BYTES = 16,
    CHUNKS = WF_VECTOR_BYTES / CHUNK_BYTES,
    CHUNK_LANES = CHUNK_BYTES / WF_SCALAR_BYTES,
    CHUNK_PAIRS = CHUNK_LANES / 2
};

#if WF_VECTOR_BYTES / WF_SCALAR_BYTES == 2
#define EACH_LANE(f) f(0), f(1)
#elif WF_VECTOR_BYTES / WF_SCALAR_BYTES == 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif WF_VECTOR_BYTES / WF_SCALAR_BYTES == 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define EACH_LANE(f)                                                                               \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#endif

/* Element i of the result is element pick(i) of a and b laid end to end. */
#if defined(__clang__)
#define SHUFFLE(a, b, pick) __builtin_shufflevector(a, b, EACH_LANE(pick))
#else

#define SHUFFLE(a, b, pick) __builtin_shuffle(a, b, (lane_numbers){EACH_LANE(pick)})
#endif

#define CHUNK_START(i) ((i) / CHUNK_LANES * CHUNK_LANES)
#define PICK_EVEN(i) (CHUNK_START(i) + (i) % CHUNK_PAIRS * 2 + (i) / CHUNK_PAIRS % 2 * LANES)
#define PICK_ODD(i) (PICK_EVEN(i) + 1)
#define PICK_LOW(i) (CHUNK_START(i) + (i) % CHUNK_LANES / 2 + (i) % 2 * LANES)
#define PICK_HIGH(i) (PICK_LOW(i) + CHUNK_PAIRS)
#define PICK_EVEN_CHUNK(i) (CHUNK_START(i) + (i))
#define PICK_ODD_CHUNK(i) (PICK_EVEN_CHUNK(i) + CHUNK_LANES)
#define PICK_FIRST(i) 0
#define PICK_REVERSED(i) (LANES - 1 - (i))

/* The lane that lies in a vector's element, and the element that holds a lane. */
#define LANE_IN(slot) (PICK_EVEN(slot) / 2)
#define SLOT_OF(lane)                                                                              \
    (CHUNK_START(2 * (lane) % LANES) + (lane) % CHUNK_PAIRS + (lane) / (LANES / 2) * CHUNK_PAIRS)

WF_INLINE real splat(scalar value) {
    real vector = {value};
    return SHUFFLE(vector, vector, PICK_FIRST);
}

WF_INLINE real load_vector(const char *from) {
    real vector;
    memcpy(&vector, from, sizeof vector);
#if defined(__AVX2__) && WF_VECTOR_BYTES == 32
    /* Pins it in a register. Compilers would rather load it again for each use, and loads are what
     * most codelets wait for. */
    __asm__("" : "+v"(vector));
#endif
    return vector;
}

WF_INLINE void store_vector(char *to, real vector) {
    memcpy(to, &vector, sizeof vector);
}

/* ---- Cells in a buffer ---- */

WF_INLINE real2 load_cell(const char *from) {
    return (real2){load_vector(from), load_vector(from + sizeof(real))};
}

WF_INLINE void store_cell(char *to, real2 cell) {
    store_vector(to, cell.x);
    store_vector(to + sizeof(real), cell.y);
}

WF_INLINE real2 splat_pair(const char *from) {
    const scalar *pair = (const scalar *)from;
    return (real2){splat(pair[0]), splat(pair[1])};
}

WF_INLINE real2 times(real2 a, real2 b) {
    return (real2){a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y};
}

WF_INLINE real2 conjugate(real2 a) {
    return (real2){a.x, -a.y};
}

WF_INLINE real2 reverse_lanes(real2 a) {
    return (real2){SHUFFLE(a.x, a.x, PICK_REVERSED), SHUFFLE(a.y, a.y, PICK_REVERSED)};
}

/* ---- Memory in which the lanes are adjacent ---- */

WF_INLINE real load_reals(const char *from) {
    real vector = load_vector(from);
    return SHUFFLE(vector, vector, LANE_IN);
}

WF_INLINE void store_reals(char *to, real vector) {
    store_vector(to, SHUFFLE(vector, vector, SLOT_OF));
}

WF_INLINE real2 load_pairs(const char *from) {
    real2 halves = load_cell(from);
    return (real2){SHUFFLE(halves.x, halves.y, PICK_EVEN), SHUFFLE(halves.x, halves.y, PICK_ODD)};
}

WF_INLINE void store_pairs(char *to, real2 cell) {
    store_cell(to, (real2){SHUFFLE(cell.x, cell.y, PICK_LOW), SHUFFLE(cell.x, cell.y, PICK_HIGH)});
}

/* ---- Memory in which each lane has a run of its own ---- */

/* Each chunk comes from, or goes to, a place `stride` bytes after the last. */
#if defined(__AVX512F__) && WF_VECTOR_BYTES == 64
WF_INLINE real load_chunks(const char *from, ptrdiff_t stride) {
    __m512 vector = _mm512_castps128_ps512(_mm_loadu_ps((const float *)from));
    vector = _mm512_insertf32x4(vector, _mm_loadu_ps((const float *)(from + stride)), 1);
    vector = _mm512_insertf32x4(vector, _mm_loadu_ps((const float *)(from + 2 * stride)), 2);
    return (real)_mm512_insertf32x4(vector, _mm_loadu_ps((const float *)(from + 3 * stride)), 3);
}

WF_INLINE void store_chunks(char *to, ptrdiff_t stride, real vector) {
    _mm_storeu_ps((float *)to, _mm512_castps512_ps128((__m512)vector));
    _mm_storeu_ps((float *)(to + stride), _mm512_extractf32x4_ps((__m512)vector, 1));
    _mm_storeu_ps((float *)(to + 2 * stride), _mm512_extractf32x4_ps((__m512)vector, 2));
    _mm_storeu_ps((float *)(to + 3 * stride), _mm512_extractf32x4_ps((__m512)vector, 3));
}
#elif defined(__AVX2__) && WF_VECTOR_BYTES == 32
WF_INLINE real load_chunks(const char *from, ptrdiff_t stride) {
    __m256 vector = _mm256_castps128_ps256(_mm_loadu_ps((const float *)from));
    return (real)_mm256_insertf128_ps(vector, _mm_loadu_ps((const float *)(from + stride)), 1);
}

WF_INLINE void store_chunks(char *to, ptrdiff_t stride, real vector) {
    _mm_storeu_ps((float *)to, _mm256_castps256_ps128((__m256)vector));
    _mm_storeu_ps((float *)(to + stride), _mm256_extractf128_ps((__m256)vector, 1));
}
#else
WF_INLINE real load_chunks(const char *from, ptrdiff_t stride) {
    real vector;
    for (ptrdiff_t i = 0; i < CHUNKS; i++)
        memcpy((char *)&vector + i * CHUNK_BYTES, from + i * stride, CHUNK_BYTES);
    return vector;
}

WF_INLINE void store_chunks(char *to, ptrdiff_t stride, real vector) {
    for (ptrdiff_t i = 0; i < CHUNKS; i++)
        memcpy(to + i * stride, (const char *)&vector + i * CHUNK_BYTES, CHUNK_BYTES);
}
#endif

/* As many vectors as a chunk has lanes. */
typedef struct square {
    real vectors[CHUNK_LANES];
} square;

WF_INLINE square separate_evens_and_odds(square in) {
    square out;
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < CHUNK_PAIRS; i++) {
        out.vectors[i] = SHUFFLE(in.vectors[2 * i], in.vectors[2 * i + 1], PICK_EVEN);
        out.vectors[CHUNK_PAIRS + i] = SHUFFLE(in.vectors[2 * i], in.vectors[2 * i + 1], PICK_ODD);
    }
    return out;
}

WF_INLINE square transpose_chunks(square in) {
    square once = separate_evens_and_odds(in);
    return CHUNK_LANES == 2 ? once : separate_evens_and_odds(once);
}

/* Chunk j of vector i changes places with chunk i of vector j. */
WF_INLINE void exchange_chunks(real vectors[CHUNKS]) {
#pragma GCC unroll 2
    for (int sorted = 1; sorted < CHUNKS; sorted *= 2) {
        real in[CHUNKS];
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < CHUNKS; i++)
            in[i] = vectors[i];
#pragma GCC unroll 2
        for (ptrdiff_t i = 0; i < CHUNKS / 2; i++) {
            vectors[i] = SHUFFLE(in[2 * i], in[2 * i + 1], PICK_EVEN_CHUNK);
            vectors[CHUNKS / 2 + i] = SHUFFLE(in[2 * i], in[2 * i + 1], PICK_ODD_CHUNK);
        }
    }
}

/* Vector i of the result holds scalar i of each lane's run. */
WF_INLINE square load_turned(const char *from, ptrdiff_t lane_stride) {
    square runs;
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < CHUNK_LANES; i++)
        runs.vectors[i] = load_chunks(from + LANE_IN(i) * lane_stride, CHUNK_PAIRS * lane_stride);
    return transpose_chunks(runs);
}

WF_INLINE void store_turned(char *to, ptrdiff_t lane_stride, square values) {
    square runs = transpose_chunks(values);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < CHUNK_LANES; i++)
        store_chunks(to + LANE_IN(i) * lane_stride, CHUNK_PAIRS * lane_stride, runs.vectors[i]);
}

#endif

/* Reads and writes one number in any storage precision. */
#ifndef WEFFT_CLI_SCALAR_H
#define WEFFT_CLI_SCALAR_H

#include <string.h>
#include <wefft/wefft.h>

double scalar_load(wefft_precision precision, const void *array, int64_t index);

/* Rounds to nearest, ties to even. */
void scalar_store(wefft_precision precision, void *array, int64_t index, double value);

/* Half the distance from 1 to the next larger number. */
double unit_roundoff(wefft_precision precision);

/* The bit pattern of a scalar of 2, 4 or 8 bytes. */
static inline uint64_t scalar_bits(const void *array, int64_t index, int bytes) {
    union {
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } bits;
    const char *from = (const char *)array + index * bytes;
    if (bytes == 2) {
        memcpy(&bits.two, from, 2);
        return bits.two;
    }
    if (bytes == 4) {
        memcpy(&bits.four, from, 4);
        return bits.four;
    }
    memcpy(&bits.eight, from, 8);
    return bits.eight;
}

static inline void scalar_put_bits(void *array, int64_t index, int bytes, uint64_t bits) {
    char *to = (char *)array + index * bytes;
    if (bytes == 2)
        memcpy(to, &(uint16_t){(uint16_t)bits}, 2);
    else if (bytes == 4)
        memcpy(to, &(uint32_t){(uint32_t)bits}, 4);
    else
        memcpy(to, &bits, 8);
}

#endif

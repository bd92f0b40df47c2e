/* Reads and writes one number in any storage precision. */
#ifndef WEFFT_CLI_SCALAR_H
#define WEFFT_CLI_SCALAR_H

#include <wefft/wefft.h>

double scalar_load(wefft_precision precision, const void *array, int64_t index);

/* Rounds to nearest, ties to even. */
void scalar_store(wefft_precision precision, void *array, int64_t index, double value);

/* Half the distance from 1 to the next larger number. */
double unit_roundoff(wefft_precision precision);

#endif

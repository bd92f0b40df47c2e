/* Cosine and sine transforms in long double, by their definitions and not the library's methods. */
#ifndef WEFFT_CLI_VERIFY_REFERENCE_R2R_H
#define WEFFT_CLI_VERIFY_REFERENCE_R2R_H

#include "reference.h"

#include <wefft/wefft.h>

/* The length of the DFT that this transform equals: 2n-2 for DCT-I, 2n+2 for DST-I, or else 2n. */
int64_t r2r_logical_length(wefft_r2r_kind kind, int64_t length);

/* As reference_transform, for real data. */
bool reference_r2r(wide *data, int64_t before, int64_t length, int64_t after, wefft_r2r_kind kind);

#endif

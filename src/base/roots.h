/* Roots of unity, computed in long double so that tables are rounded only once. */
#ifndef WF_BASE_ROOTS_H
#define WF_BASE_ROOTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wf_root {
    long double re, im;
} wf_root;

/* exp(+2 pi i exponent/order), for any exponent. Roots that are mirror images of each other agree
 * to the bit, and the four on the axes are exact. */
wf_root wf_root_of_unity(int64_t exponent, int64_t order);

/* Many roots of one order, each the product of two of about 2 sqrt(order) stored ones: some
 * twenty times cheaper than a sine and a cosine each. */
typedef struct wf_root_source {
    int64_t order;
    int fine_bits;
    wf_root *fine, *coarse;
} wf_root_source;

/* False if memory ran out. */
bool wf_root_source_init(wf_root_source *source, int64_t order);
void wf_root_source_free(wf_root_source *source);

/* As wf_root_of_unity, to within long double's rounding, for 0 <= exponent < order. */
wf_root wf_root_source_get(const wf_root_source *source, int64_t exponent);

#endif

/* Three recursions give every butterfly: the prime-factor map for coprime factors, Cooley-Tukey
 * for prime powers, and conjugate pairs for primes. */
#include "codegen/butterfly.h"

#include "base/integer.h"
#include "base/roots.h"

#include <math.h>

typedef struct builder {
    wf_graph *graph;
    int sign;
    /* Taking a prime power's small factor last suits real input and fused multiply-adds. Taking it
     * first keeps Hermitian input Hermitian. Either way the graph's sharing finds the symmetry. */
    bool small_factor_first;
} builder;

static void transform(const builder *build, int n, wf_complex *values);

static wf_complex times_i(wf_complex value) {
    return (wf_complex){-value.im, value.re};
}

static wf_complex scaled(wf_graph *graph, wf_complex value, long double factor) {
    return wf_complex_scale(graph, value, wf_expr_constant(graph, factor));
}

/* The sum of weights[i] terms[i], with the largest weight taken out as a factor. That last product
 * then fuses with whatever addition follows, which saves a multiplication. */
static wf_complex factored_sum(wf_graph *graph, int count, const long double *weights,
                               const wf_complex *terms) {
    int largest = 0;
    for (int i = 1; i < count; i++)
        if (fabsl(weights[i]) > fabsl(weights[largest]))
            largest = i;
    wf_complex sum = terms[largest];
    for (int i = 0; i < count; i++)
        if (i != largest)
            sum =
                wf_complex_add(graph, sum, scaled(graph, terms[i], weights[i] / weights[largest]));
    return scaled(graph, sum, weights[largest]);
}

static wf_complex rotate(const builder *build, wf_complex value, int exponent, int order) {
    wf_root root = wf_root_of_unity((int64_t)build->sign * exponent, order);
    return factored_sum(build->graph, 2, (long double[]){root.re, root.im},
                        (wf_complex[]){value, times_i(value)});
}

/* Outputs k and n-k share the cosine sum over x[j] + x[n-j] and the sine sum over x[j] - x[n-j]. */
static void transform_odd_prime(const builder *build, int n, wf_complex *values) {
    wf_graph *graph = build->graph;
    int pairs = n / 2;
    wf_complex first = values[0];
    wf_complex sums[WF_MAX_BUTTERFLY / 2], differences[WF_MAX_BUTTERFLY / 2];
    for (int j = 1; j <= pairs; j++) {
        sums[j - 1] = wf_complex_add(graph, values[j], values[n - j]);
        differences[j - 1] = wf_complex_subtract(graph, values[j], values[n - j]);
        values[0] = wf_complex_add(graph, values[0], sums[j - 1]);
    }
    for (int k = 1; k <= pairs; k++) {
        long double sines[WF_MAX_BUTTERFLY / 2];
        wf_complex even = first;
        for (int j = 1; j <= pairs; j++) {
            wf_root root = wf_root_of_unity((int64_t)build->sign * j * k, n);
            even = wf_complex_add(graph, even, scaled(graph, sums[j - 1], root.re));
            sines[j - 1] = root.im;
        }
        wf_complex odd = times_i(factored_sum(graph, pairs, sines, differences));
        values[k] = wf_complex_add(graph, even, odd);
        values[n - k] = wf_complex_subtract(graph, even, odd);
    }
}

/* DFTs of length n1, then of length n2. Coprime lengths need no twiddles between, given Good's map
 * on the input and the Chinese remainder map on the output. */
static void transform_product(const builder *build, int n1, int n2, wf_complex *values) {
    int n = n1 * n2;
    bool coprime = wf_gcd(n1, n2) == 1;
    wf_complex rows[WF_MAX_BUTTERFLY] = {{0}}, column[WF_MAX_BUTTERFLY] = {{0}};
    for (int j2 = 0; j2 < n2; j2++) {
        for (int j1 = 0; j1 < n1; j1++)
            column[j1] = values[coprime ? (j1 * n2 + j2 * n1) % n : j1 * n2 + j2];
        transform(build, n1, column);
        for (int k1 = 0; k1 < n1; k1++)
            rows[k1 * n2 + j2] = coprime ? column[k1] : rotate(build, column[k1], k1 * j2, n);
    }
    for (int row_start = 0; row_start < n; row_start += n2)
        transform(build, n2, rows + row_start);
    for (int k = 0; k < n; k++)
        values[k] = rows[k % n1 * n2 + (coprime ? k % n2 : k / n1)];
}

static void transform(const builder *build, int n, wf_complex *values) {
    if (n < 2)
        return;
    int prime = (int)wf_smallest_factor(n);
    int power = (int)wf_smooth_part(n, prime);
    if (n == 2) {
        wf_complex sum = wf_complex_add(build->graph, values[0], values[1]);
        values[1] = wf_complex_subtract(build->graph, values[0], values[1]);
        values[0] = sum;
    } else if (n == prime) {
        transform_odd_prime(build, n, values);
    } else if (n != power) {
        transform_product(build, n / power, power, values);
    } else if (build->small_factor_first) {
        transform_product(build, prime, n / prime, values);
    } else {
        transform_product(build, n / prime, prime, values);
    }
}

void wf_butterfly(wf_graph *graph, int n, int sign, wf_complex *values) {
    transform(&(builder){.graph = graph, .sign = sign}, n, values);
}

void wf_butterfly_to_real(wf_graph *graph, int n, int sign, wf_complex *values) {
    values[0].im = 0;
    if (n % 2 == 0)
        values[n / 2].im = 0;
    for (int k = n / 2 + 1; k < n; k++)
        values[k] = wf_conjugate(values[n - k]);
    transform(&(builder){.graph = graph, .sign = sign, .small_factor_first = true}, n, values);
    for (int j = 0; j < n; j++)
        values[j].im = 0;
}

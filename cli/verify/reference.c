/* Stockham passes for lengths with small factors, and Bluestein's convolution for the rest. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Up to about here, summing a prime's transform directly is cheaper than a convolution. */
enum { MAX_RADIX = 61 };

static wide subtract(wide a, wide b) {
    return (wide){a.re - b.re, a.im - b.im};
}

static wide conjugate(wide a) {
    return (wide){a.re, -a.im};
}

int64_t largest_prime_factor(int64_t n) {
    for (int64_t factor = 2; factor * factor <= n; factor++)
        while (n > factor && n % factor == 0)
            n /= factor;
    return n;
}

/* ---- Roots of unity, as products from two tables of about sqrt(n) entries ---- */

typedef struct roots {
    int fine_bits;
    wide *fine, *coarse;
} roots;

static wide direct_root(int64_t power, int64_t n) {
    long double angle = -8 * atanl(1) * (long double)power / (long double)n;
    return (wide){cosl(angle), sinl(angle)};
}

static bool roots_init(roots *table, int64_t n) {
    int64_t size = 1;
    for (table->fine_bits = 0; size * size < n; table->fine_bits++)
        size *= 2;
    table->fine = calloc(2 * (size_t)size, sizeof(wide));
    if (table->fine == NULL)
        return false;
    table->coarse = table->fine + size;
    for (int64_t i = 0; i < size; i++) {
        table->fine[i] = direct_root(i, n);
        if (i * size < n)
            table->coarse[i] = direct_root(i * size, n);
    }
    return true;
}

/* exp(-2 pi i power/n), for a power below n. */
static wide root(const roots *table, int64_t power) {
    int64_t coarse = power >> table->fine_bits;
    return wide_multiply(table->coarse[coarse], table->fine[power - (coarse << table->fine_bits)]);
}

/* ---- Forward transforms of lengths with no factor above MAX_RADIX ---- */

typedef struct smooth_fft {
    int64_t length;
    roots roots;
    wide *scratch;
} smooth_fft;

/* `done` is the product of the earlier passes' radices. */
static void radix4_pass(const smooth_fft *fft, int64_t done, const wide *from, wide *to) {
    int64_t gap = fft->length / 4;
    for (int64_t group = 0; group < gap; group += done) {
        wide twiddle1 = root(&fft->roots, group);
        wide twiddle2 = root(&fft->roots, 2 * group);
        wide twiddle3 = root(&fft->roots, 3 * group);
        for (int64_t i = 0; i < done; i++) {
            const wide *x = from + group + i;
            wide *y = to + 4 * group + i;
            wide even = wide_add(x[0], x[2 * gap]);
            wide odd = wide_add(x[gap], x[3 * gap]);
            y[0] = wide_add(even, odd);
            y[2 * done] = wide_multiply(subtract(even, odd), twiddle2);
            even = subtract(x[0], x[2 * gap]);
            odd = (wide){x[gap].im - x[3 * gap].im, x[3 * gap].re - x[gap].re};
            y[done] = wide_multiply(wide_add(even, odd), twiddle1);
            y[3 * done] = wide_multiply(subtract(even, odd), twiddle3);
        }
    }
}

/* One bin of the direct transform of `radix` values that lie `gap` apart. */
static wide direct_bin(const wide *x, int64_t gap, const wide *radix_roots, int radix, int bin) {
    wide sum = x[0];
    for (int j = 1, power = bin; j < radix; j++) {
        sum = wide_add(sum, wide_multiply(x[j * gap], radix_roots[power]));
        power += power + bin < radix ? bin : bin - radix;
    }
    return sum;
}

static void direct_pass(const smooth_fft *fft, int radix, int64_t done, const wide *from,
                        wide *to) {
    int64_t gap = fft->length / radix;
    wide radix_roots[MAX_RADIX];
    for (int j = 0; j < radix; j++)
        radix_roots[j] = root(&fft->roots, j * gap);
    for (int64_t group = 0; group < gap; group += done) {
        for (int bin = 0; bin < radix; bin++) {
            wide twiddle = root(&fft->roots, bin * group);
            wide *y = to + radix * group + bin * done;
            for (int64_t i = 0; i < done; i++)
                y[i] = wide_multiply(direct_bin(from + group + i, gap, radix_roots, radix, bin),
                                     twiddle);
        }
    }
}

static void smooth_forward(const smooth_fft *fft, wide *data) {
    wide *from = data;
    wide *to = fft->scratch;
    for (int64_t done = 1; done < fft->length;) {
        int64_t rest = fft->length / done;
        int radix = rest % 4 == 0 ? 4 : (int)largest_prime_factor(rest);
        if (radix == 4)
            radix4_pass(fft, done, from, to);
        else
            direct_pass(fft, radix, done, from, to);
        done *= radix;
        wide *written = to;
        to = from;
        from = written;
    }
    if (from != data)
        memcpy(data, from, (size_t)fft->length * sizeof(wide));
}

/* ---- Forward transforms of any length ---- */

typedef struct line_fft {
    int64_t length;
    smooth_fft smooth; /* of the line itself, or of the padded line of the convolution */
    wide *line;        /* as long as `smooth` */
    wide *chirp;       /* exp(-pi i j^2/length); NULL without a convolution */
    wide *filter;      /* the spectrum of the chirp's conjugate, over the padded length */
} line_fft;

static void line_fft_free(line_fft *fft) {
    free(fft->smooth.roots.fine);
    free(fft->smooth.scratch);
    free(fft->line);
    free(fft->chirp);
    free(fft->filter);
}

static bool convolution_init(line_fft *fft) {
    int64_t n = fft->length;
    int64_t padded = fft->smooth.length;
    roots half_steps;
    fft->chirp = calloc((size_t)n, sizeof(wide));
    fft->filter = calloc((size_t)padded, sizeof(wide));
    if (fft->chirp == NULL || fft->filter == NULL || !roots_init(&half_steps, 2 * n))
        return false;
    for (int64_t j = 0, square = 0; j < n; j++) {
        fft->chirp[j] = root(&half_steps, square);
        wide tap = wide_multiply(conjugate(fft->chirp[j]), (wide){1 / (long double)padded, 0});
        fft->filter[j] = fft->filter[(padded - j) % padded] = tap;
        square = (square + 2 * j + 1) % (2 * n);
    }
    free(half_steps.fine);
    smooth_forward(&fft->smooth, fft->filter);
    return true;
}

/* The caller frees `fft` whether or not this succeeds. */
static bool line_fft_init(line_fft *fft, int64_t length) {
    *fft = (line_fft){.length = length, .smooth.length = length};
    bool convolves = largest_prime_factor(length) > MAX_RADIX;
    if (convolves) {
        fft->smooth.length = 1;
        while (fft->smooth.length < 2 * length - 1)
            fft->smooth.length *= 2;
    }
    fft->line = calloc((size_t)fft->smooth.length, sizeof(wide));
    fft->smooth.scratch = calloc((size_t)fft->smooth.length, sizeof(wide));
    return fft->line != NULL && fft->smooth.scratch != NULL &&
           roots_init(&fft->smooth.roots, fft->smooth.length) &&
           (!convolves || convolution_init(fft));
}

/* jk = (j^2 + k^2 - (k-j)^2)/2 turns the transform into a convolution between two chirps. */
static void convolve_line(const line_fft *fft) {
    wide *line = fft->line;
    for (int64_t j = 0; j < fft->smooth.length; j++)
        line[j] = j < fft->length ? wide_multiply(line[j], fft->chirp[j]) : (wide){0, 0};
    smooth_forward(&fft->smooth, line);
    for (int64_t j = 0; j < fft->smooth.length; j++)
        line[j] = conjugate(wide_multiply(line[j], fft->filter[j]));
    smooth_forward(&fft->smooth, line);
    for (int64_t j = 0; j < fft->length; j++)
        line[j] = wide_multiply(conjugate(line[j]), fft->chirp[j]);
}

/* The backward transform is the forward one between two conjugations. */
static void transform_line(const line_fft *fft, wide *data, int64_t stride, int sign) {
    for (int64_t j = 0; j < fft->length; j++)
        fft->line[j] = sign < 0 ? data[j * stride] : conjugate(data[j * stride]);
    if (fft->chirp != NULL)
        convolve_line(fft);
    else
        smooth_forward(&fft->smooth, fft->line);
    for (int64_t j = 0; j < fft->length; j++)
        data[j * stride] = sign < 0 ? fft->line[j] : conjugate(fft->line[j]);
}

bool reference_transform(wide *data, int64_t before, int64_t length, int64_t after, int sign) {
    line_fft fft;
    bool ready = line_fft_init(&fft, length);
    for (int64_t block = 0; ready && block < before; block++)
        for (int64_t column = 0; column < after; column++)
            transform_line(&fft, data + block * length * after + column, after, sign);
    line_fft_free(&fft);
    return ready;
}

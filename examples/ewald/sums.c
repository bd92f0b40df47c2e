/* Plain loops, which suit a few thousand atoms. */
#include "sums.h"

#include "../common.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>

/* Both sums stop where their terms have fallen by exp(-REACH^2), about 2e-9. */
static const double REACH = 4.5;

/* The energy of two unit charges and all their images. Its gradient is added to `slope`. */
static double pair_energy(const charges *system, double beta, const double apart[3], bool bonded,
                          double slope[3]) {
    double nearest[3];
    for (int axis = 0; axis < 3; axis++) {
        nearest[axis] = dot(system->reciprocal[axis], apart);
        nearest[axis] -= round(nearest[axis]);
    }
    double energy = 0;
    for (int image = 0; image < 27; image++) {
        const int shift[3] = {image / 9 - 1, image / 3 % 3 - 1, image % 3 - 1};
        double d[3] = {0};
        for (int axis = 0; axis < 3; axis++)
            for (int c = 0; c < 3; c++)
                d[c] += (nearest[axis] + shift[axis]) * system->cell[axis][c];
        double square = dot(d, d);
        bool excluded = bonded && image == 13;
        if (beta * beta * square > REACH * REACH && !excluded)
            continue;
        double r = sqrt(square);
        double term = (erfc(beta * r) - excluded) / r;
        double pull = (term + 2 * beta / sqrt(PI) * exp(-beta * beta * square)) / square;
        energy += term;
        for (int c = 0; c < 3; c++)
            slope[c] -= pull * d[c];
    }
    return energy;
}

double real_space_sum(const charges *system, double beta, double (*forces)[3]) {
    double energy = 0;
    for (int i = 0; i < system->count; i++) {
        const atom *a = &system->atoms[i];
        energy -= COULOMB * a->charge * a->charge * beta / sqrt(PI);
        for (int j = 0; j < i; j++) {
            const atom *b = &system->atoms[j];
            double strength = COULOMB * a->charge * b->charge;
            double apart[3], slope[3] = {0};
            for (int c = 0; c < 3; c++)
                apart[c] = a->position[c] - b->position[c];
            bool bonded = i / system->molecule == j / system->molecule;
            energy += strength * pair_energy(system, beta, apart, bonded, slope);
            if (!isfinite(energy)) {
                fprintf(stderr, "atoms %d and %d are at the same place\n", j + 1, i + 1);
                exit(EXIT_FAILURE);
            }
            for (int c = 0; c < 3; c++) {
                forces[i][c] -= strength * slope[c];
                forces[j][c] += strength * slope[c];
            }
        }
    }
    return energy;
}

/* The waves m and -m. `terms` has room for each atom's part in the structure factor. */
static double wave_energy(const charges *system, double beta, const double m[3],
                          double complex *terms, double (*forces)[3]) {
    double exponent = PI * PI * dot(m, m) / (beta * beta);
    if (exponent > REACH * REACH)
        return 0;
    double weight = COULOMB * exp(-exponent) / (PI * system->volume * dot(m, m));
    double complex total = 0;
    for (int i = 0; i < system->count; i++) {
        terms[i] = system->atoms[i].charge * cexp(2 * PI * I * dot(m, system->atoms[i].position));
        total += terms[i];
    }
    for (int i = 0; i < system->count; i++)
        for (int c = 0; c < 3; c++)
            forces[i][c] += 4 * PI * weight * m[c] * cimag(terms[i] * conj(total));
    return weight * creal(total * conj(total));
}

double reciprocal_sum(const charges *system, double beta, double (*forces)[3]) {
    const double(*r)[3] = system->reciprocal;
    int most[3];
    for (int axis = 0; axis < 3; axis++)
        most[axis] = (int)(REACH * beta / PI * sqrt(dot(system->cell[axis], system->cell[axis])));
    double complex *terms = zeros(system->count, sizeof *terms);
    double energy = 0;
    for (int x = 0; x <= most[0]; x++) {
        for (int y = x ? -most[1] : 0; y <= most[1]; y++) {
            for (int z = x || y ? -most[2] : 1; z <= most[2]; z++) {
                double m[3];
                for (int c = 0; c < 3; c++)
                    m[c] = x * r[0][c] + y * r[1][c] + z * r[2][c];
                energy += wave_energy(system, beta, m, terms, forces);
            }
        }
    }
    free(terms);
    return energy;
}

/* The pulse's spectra at the start, and what is measured as it moves. */
#define _DEFAULT_SOURCE /* for jn */
#include "pulse.h"

#include "../common.h"

#include <math.h>

static const double CARRIER = 2 * PI;

/* Ex = f(r, z) is F- = f in mode 1. Then div E = 0 gives Ez, and Faraday's law gives B for waves
 * that all move one way. */
void launch_pulse(const wavenumbers *k, spectrum *fields) {
    for (int i = 1; i < NZ; i++) {
        for (int j = 0; j < NR; j++) {
            double kr = k->kr[1][j], kz = k->kz[i], detuning = (fabs(kz) - CARRIER) * LENGTH / 2;
            double along = sqrt(PI) * LENGTH / (2 * NZ * DZ) * exp(-detuning * detuning);
            double across = PI * WAIST * WAIST * exp(-kr * kr * WAIST * WAIST / 4);
            double complex minus = along * across * cexp(-I * kz * NZ * DZ / 2);
            double complex ez = -I * kr * minus / kz, by_i_omega = -I / copysign(hypot(kr, kz), kz);
            fields[ET][1][i][j] = minus;
            fields[EZ][1][i][j] = ez;
            fields[BR][1][i][j] = by_i_omega * (-I / 2 * kr * ez);
            fields[BT][1][i][j] = by_i_omega * (-kz * minus - I / 2 * kr * ez);
            fields[BZ][1][i][j] = by_i_omega * (I * kr * minus);
        }
    }
}

/* At a zero of J_m, the three orders' J_q have one magnitude. */
double spectral_energy(const wavenumbers *k, spectrum *fields) {
    double energy = 0;
    for (int m = 0; m < MODES; m++) {
        for (int j = m > 0; j < NR; j++) {
            double sum = 0, edge = jn(m + 1, k->kr[m][j] * RADIUS);
            for (int field = 0; field < EVOLVED_FIELDS; field++)
                for (int i = 0; i < NZ; i++)
                    sum += pow(cabs(fields[field][m][i][j]), 2) / (field % 3 == 2 ? 2 : 1);
            energy += sum / (edge * edge);
        }
    }
    return energy;
}

/* The intensity exp(-2 r^2/w^2) has a mean r^2 of w^2/2. */
double measure_waist(const double *planes) {
    double power = 0, moment = 0;
    for (int i = 0; i < 2 * (2 * MODES - 1) * CELLS; i++) {
        int plane = i / CELLS % (2 * MODES - 1);
        double r = (i % NR + 0.5) * RADIUS / NR;
        double weight = plane == 1 || plane == 2 ? r * planes[i] * planes[i] : 0;
        power += weight;
        moment += weight * r * r;
    }
    return sqrt(2 * moment / power);
}

double expected_waist(double distance) {
    double rayleigh_length = CARRIER * WAIST * WAIST / 2;
    return WAIST * hypot(1, distance / rayleigh_length);
}

/* The square of the angle of divergence. */
double paraxial_error(void) {
    return pow(2 / (CARRIER * WAIST), 2);
}

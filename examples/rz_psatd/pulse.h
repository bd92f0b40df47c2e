/* The laser pulse and its box, in units of the wavelength, with c = eps0 = 1. */
#ifndef EXAMPLES_RZ_PSATD_PULSE_H
#define EXAMPLES_RZ_PSATD_PULSE_H

#include <complex.h>

enum { NR = 64, NZ = 160, MODES = 2, CELLS = NZ * NR, POINTS = MODES * CELLS };

/* In the spectra, the first two of each vector are its + and - components. */
enum { ER, ET, EZ, BR, BT, BZ, JR, JT, JZ, RHO_OLD, RHO_NEW, FIELDS, EVOLVED_FIELDS = JR };

#define RADIUS 32.0
#define DZ 0.25
#define WAIST 4.0
#define LENGTH 5.0 /* from the centre to 1/e of the amplitude */

typedef struct wavenumbers {
    double kr[MODES][NR], kz[NZ];
} wavenumbers;

typedef double complex spectrum[MODES][NZ][NR];

/* E and B of a Gaussian pulse at its focus, polarised along x and moving towards +z. */
void launch_pulse(const wavenumbers *k, spectrum *fields);

double spectral_energy(const wavenumbers *k, spectrum *fields);

/* From the second moment of |Er|^2 + |Et|^2 in mode 1, given densely as [Er, Et][plane][z][r]. */
double measure_waist(const double *planes);

/* Gaussian-beam diffraction, and the size of what the paraxial theory leaves out. */
double expected_waist(double distance);
double paraxial_error(void);

#endif

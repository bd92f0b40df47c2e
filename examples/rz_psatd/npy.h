/* Writes an array for NumPy. */
#ifndef EXAMPLES_RZ_PSATD_NPY_H
#define EXAMPLES_RZ_PSATD_NPY_H

/* A failure ends the program with a message. */
void write_npy(const char *path, const double *values, int frames, int rows, int columns);

#endif

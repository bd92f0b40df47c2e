/* Point charges in a periodic cell. Lengths are in Angstrom, and charges in e. */
#ifndef EXAMPLES_EWALD_SYSTEM_H
#define EXAMPLES_EWALD_SYSTEM_H

/* The Coulomb constant in K Angstrom, as NIST's samples use it, and from that unit to kJ/mol. */
#define COULOMB 167100.9566
#define KJ_PER_MOL_IN_K (1389.35457644 / COULOMB)

typedef struct atom {
    double charge, position[3];
} atom;

typedef struct charges {
    double cell[3][3];       /* the rows are a, b and c */
    double reciprocal[3][3]; /* a*, b* and c*, with no 2 pi */
    double volume, width;    /* the width is the least distance between opposite faces */
    int count;
    int molecule; /* each run of this many atoms is one, and they do not feel each other */
    atom *atoms;  /* to be freed */
} charges;

static inline double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Works out the reciprocal cell, the volume and the width. */
void measure_cell(charges *system);

/* A cube of NaCl with `side` ions along each edge, an even number, `spacing` apart. */
charges rock_salt(int side, double spacing);

/* Reads SPC/E water in either of NIST's formats, or says what is wrong and exits. */
charges read_water(const char *path);

#endif

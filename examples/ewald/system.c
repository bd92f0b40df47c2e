/* A cell's geometry, and a crystal to fill it. */
#include "system.h"

#include "../common.h"

#include <math.h>

void measure_cell(charges *system) {
    double normals[3][3];
    for (int axis = 0; axis < 3; axis++) {
        const double *u = system->cell[(axis + 1) % 3];
        const double *v = system->cell[(axis + 2) % 3];
        for (int i = 0; i < 3; i++)
            normals[axis][i] = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
    }
    system->volume = dot(system->cell[0], normals[0]);
    system->width = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double *row = system->reciprocal[axis];
        for (int i = 0; i < 3; i++)
            row[i] = normals[axis][i] / system->volume;
        system->width = fmin(system->width, 1 / sqrt(dot(row, row)));
    }
}

charges rock_salt(int side, double spacing) {
    double edge = side * spacing;
    charges salt = {.cell = {{edge, 0, 0}, {0, edge, 0}, {0, 0, edge}},
                    .count = side * side * side,
                    .molecule = 1};
    salt.atoms = zeros(salt.count, sizeof(atom));
    for (int i = 0; i < salt.count; i++) {
        int x = i / (side * side), y = i / side % side, z = i % side;
        /* Off the points of any grid, where the splines' errors would stay hidden. */
        salt.atoms[i] =
            (atom){(x + y + z) % 2 ? -1 : 1,
                   {(x + 0.137) * spacing, (y + 0.291) * spacing, (z + 0.413) * spacing}};
    }
    measure_cell(&salt);
    return salt;
}

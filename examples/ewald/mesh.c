/* The two steps of particle-mesh Ewald that a simulation code keeps for itself. */
#include "mesh.h"

#include <math.h>

enum { MOST_ORDER = 12 };

/* The points that an atom reaches along one axis. Slopes are by the fractional coordinate. */
typedef struct stencil {
    int64_t offsets[MOST_ORDER];
    double weights[MOST_ORDER], slopes[MOST_ORDER];
} stencil;

static stencil stencil_of(double fraction, int order, int64_t length, int64_t stride) {
    double place = (fraction - floor(fraction)) * (double)length;
    double w = place - floor(place);
    stencil line = {.weights = {1}};
    for (int p = 2; p <= order; p++) {
        for (int j = p - 1; j >= 0; j--) { /* M_p(w + j), from M_{p-1} */
            double before = j > 0 ? line.weights[j - 1] : 0;
            line.slopes[j] = (line.weights[j] - before) * (double)length;
            line.weights[j] = ((w + j) * line.weights[j] + (p - w - j) * before) / (p - 1);
        }
    }
    for (int j = 0; j < order; j++)
        line.offsets[j] = ((int64_t)place + j * (length - 1)) % length * stride;
    return line;
}

static void find_stencils(const charges *system, int index, int order, const int64_t shape[3],
                          stencil lines[3]) {
    int64_t strides[3] = {shape[1] * shape[2], shape[2], 1};
    for (int axis = 0; axis < 3; axis++)
        lines[axis] = stencil_of(dot(system->reciprocal[axis], system->atoms[index].position),
                                 order, shape[axis], strides[axis]);
}

void spread_charges(const charges *system, int order, const int64_t shape[3], double *grid) {
    for (int i = 0; i < system->count; i++) {
        stencil s[3];
        find_stencils(system, i, order, shape, s);
        for (int x = 0; x < order; x++)
            for (int y = 0; y < order; y++)
                for (int z = 0; z < order; z++)
                    grid[s[0].offsets[x] + s[1].offsets[y] + s[2].offsets[z]] +=
                        system->atoms[i].charge * s[0].weights[x] * s[1].weights[y] *
                        s[2].weights[z];
    }
}

void gather_forces(const charges *system, int order, const int64_t shape[3],
                   const double *potential, double (*forces)[3]) {
    for (int i = 0; i < system->count; i++) {
        stencil s[3];
        find_stencils(system, i, order, shape, s);
        double gradient[3] = {0};
        for (int x = 0; x < order; x++) {
            for (int y = 0; y < order; y++) {
                for (int z = 0; z < order; z++) {
                    double value = potential[s[0].offsets[x] + s[1].offsets[y] + s[2].offsets[z]];
                    gradient[0] += value * s[0].slopes[x] * s[1].weights[y] * s[2].weights[z];
                    gradient[1] += value * s[0].weights[x] * s[1].slopes[y] * s[2].weights[z];
                    gradient[2] += value * s[0].weights[x] * s[1].weights[y] * s[2].slopes[z];
                }
            }
        }
        for (int axis = 0; axis < 3; axis++)
            for (int c = 0; c < 3; c++)
                forces[i][c] -=
                    system->atoms[i].charge * gradient[axis] * system->reciprocal[axis][c];
    }
}

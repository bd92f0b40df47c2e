/* What the contexts share. They all run on the CPU. */
#ifndef CONTEXT_H
#define CONTEXT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wefft/wefft.h>

#define PI 3.14159265358979323846

static inline wefft_buffer buffer_of(void *memory) {
    return (wefft_buffer){.handle = memory};
}

/* The pages leave out most checks of a status, so a call that failed shows as a wrong value. */
static inline void expect_near(double got, double expected, double tolerance) {
    if (fabs(got - expected) <= tolerance)
        return;
    printf("got %.17g, expected %.17g. %s\n", got, expected, wefft_last_error());
    exit(EXIT_FAILURE);
}

#endif

/* Planning runs in the default floating-point mode. Cost models and compilers overflow freely,
 * which the caller may have made trap, and tables may be cached for other plans and processes. */
#ifndef WF_BASE_FLOAT_MODE_H
#define WF_BASE_FLOAT_MODE_H

#include <fenv.h>

/* Returns the caller's mode and flags, for fesetenv. */
static inline fenv_t wf_use_default_float_mode(void) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

#endif

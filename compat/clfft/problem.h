/* From a plan's settings to a wefft problem. */
#ifndef WEFFT_COMPAT_CLFFT_PROBLEM_H
#define WEFFT_COMPAT_CLFFT_PROBLEM_H

#include "clfft/settings.h"

#include <wefft/wefft.h>

/* A real transform has the one direction that its layouts give it, whichever is asked for. */
clfftDirection direction_taken(const plan_settings *settings, clfftDirection asked);

clfftStatus translate_settings(const plan_settings *settings, clfftDirection direction,
                               wefft_problem *problem);

#endif

/* The wefft devices behind the program's contexts. */
#ifndef WEFFT_COMPAT_CLFFT_DEVICES_H
#define WEFFT_COMPAT_CLFFT_DEVICES_H

#include "clfft/types.h"

#include <wefft/wefft.h>

/* Plans on the context's device, which stays open until devices_close. */
clfftStatus device_plan(cl_context context, cl_device_id id, const wefft_problem *problem,
                        wefft_plan **plan);

/* Waits for any planning in progress. Plans stay usable. */
void devices_close(void);

#endif

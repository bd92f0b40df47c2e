/* The table of live plans. Threads take turns at each plan. */
#ifndef WEFFT_COMPAT_CLFFT_HANDLES_H
#define WEFFT_COMPAT_CLFFT_HANDLES_H

#include "clfft/plan.h"

/* Adds a plan that is not baked. */
clfftStatus handle_add(cl_context context, const plan_settings *settings, clfftPlanHandle *handle);

/* Gives the plan to this thread alone, until handle_unlock. */
clfftStatus handle_lock(clfftPlanHandle handle, clfft_plan **plan);
void handle_unlock(clfft_plan *plan);

clfftStatus handle_settings(clfftPlanHandle handle, plan_settings *settings);

/* A plan that another thread is using is freed when that call ends. */
clfftStatus handle_remove(clfftPlanHandle handle);
void handle_remove_all(void);

#endif

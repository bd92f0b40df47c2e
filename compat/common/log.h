/* The drop-ins' log on standard error, which WEFFT_LOG=1 turns on. `layer` is a name like "fftw".
 */
#ifndef WEFFT_COMPAT_COMMON_LOG_H
#define WEFFT_COMPAT_COMMON_LOG_H

#include <wefft/wefft.h>

/* One line, such as the reason for a refusal, for which the imitated interface has no place. */
__attribute__((format(printf, 2, 3))) void compat_log(const char *layer, const char *format, ...);

/* wefft_plan_create, with a line on the problem and on what became of it. */
wefft_status compat_plan_create(const char *layer, wefft_device *device,
                                const wefft_problem *problem, wefft_plan **plan);

#endif

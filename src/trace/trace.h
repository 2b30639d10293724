// Tracing one light, for callers inside the library.
#ifndef SCAPHE_TRACE_TRACE_H
#define SCAPHE_TRACE_TRACE_H

#include <scaphe/scaphe.h>

// Checks all but the values in the arrays, and fills in the strides.
scaphe_status receivers_check(const scaphe_tracer *tracer, const scaphe_scene *scene,
                              const scaphe_receivers *receivers, scaphe_receivers *checked,
                              scaphe_error *error);

// The error for the first receiver with a bad position or normal, if there is one.
scaphe_status receivers_check_values(const scaphe_receivers *checked, scaphe_error *error);

// scaphe_trace, once the light and the receivers have been checked.
scaphe_status trace_checked(scaphe_tracer *tracer, const scaphe_scene *scene,
                            const scaphe_light *light, const scaphe_receivers *receivers,
                            uint8_t *shadows, scaphe_error *error);

#endif

// Counters and knobs for tuning; they compile to nothing unless SCAPHE_TUNING is defined.
#ifndef SCAPHE_TRACE_TUNING_H
#define SCAPHE_TRACE_TUNING_H
#ifdef SCAPHE_TUNING
#include SCAPHE_TUNING
#else
#define TUNE(name, value) (value)
#define COUNT(name, amount) (void)0
#endif
#endif

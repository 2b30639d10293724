// The table on standard output. Rows are JSON objects; a figure that a row lacks prints as a dash.
#ifndef SCAPHE_BENCH_REPORT_H
#define SCAPHE_BENCH_REPORT_H

#include "measures.h"

void report_heading(const bench *self, const column *columns);
void report_row(const json_t *row, const column *columns);

// The geometric mean and the worst of each ratio.
void report_summary(const json_t *rows, const column *columns);

#endif

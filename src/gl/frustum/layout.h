// Sizes and binding points of frustum tracing, for C and GLSL.
#ifndef SCAPHE_GL_FRUSTUM_LAYOUT_H
#define SCAPHE_GL_FRUSTUM_LAYOUT_H

#include "gl/light_space/layout.h"

#define MAX_GRIDS 32
#define MAX_GRID_SIDE 1024
#define RECEIVERS_PER_CELL 4
#define PIXELS_PER_INVOCATION 8

// Mesa's llvmpipe silently ends a shader's loops after 65,535 iterations in all, counted over
// eight invocations that run in step. No such group may meet more receivers than this: each may
// take two iterations, and a fragment shader runs two groups on one count.
#define MOST_TESTS 8192

// The compute path takes triangles in rounds, so that its queues have a fixed size.
#define ROUND_BITS 18
#define QUEUE_COUNT 24

#define PLAN_BLOCK 3
#define DEAL_BLOCK 4
#define PLAN_BYTES (16 + 16 * BIN_COUNT + 64 * MAX_GRIDS)

#define PLAN_STORAGE 2
#define START_STORAGE 3
#define OUTPUT_STORAGE 4 // of the pass that is running
#define QUEUE_STORAGE 5

#define RECEIVER_UNIT METHOD_UNIT
#define PLACE_UNIT 8
#define START_UNIT 9
#define SUM_UNIT 10
#define JOB_UNIT 11

#define DARK_IMAGE 0

#endif

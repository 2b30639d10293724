// Ordering a moving mesh's triangles by its indices alone, so that each 16 are a compact patch
// wherever its vertices go.
#ifndef SCAPHE_TRACE_CASTERS_PATCHES_H
#define SCAPHE_TRACE_CASTERS_PATCHES_H

#include "trace/casters/soup.h"

// Orders the part of the soup that has this start and size. A failure changes nothing.
scaphe_status order_in_patches(const scaphe_allocator *allocator, local_soup *soup, soup_size start,
                               soup_size size, scaphe_error *error);

#endif

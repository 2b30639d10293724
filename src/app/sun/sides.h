#ifndef SCAPHE_APP_SUN_SIDES_H
#define SCAPHE_APP_SUN_SIDES_H

#include "app/sun/sensors.h"

// The front of a face is the side from which its corners run anticlockwise.
typedef enum side_choice { SIDE_AUTO, SIDE_FRONT, SIDE_BACK } side_choice;

// Picks the side of each face that takes sensors. SIDE_AUTO takes the front, unless only the back
// sees any sky: models often have reversed faces, which would otherwise read as never sunlit.
scaphe_status choose_sides(const surroundings *world, side_choice choice, face_list *list,
                           size_t *turned_count, scaphe_error *error);

#endif

// The studied model as a list of faces, each with the side on which its sensors look out.
#ifndef SCAPHE_APP_SUN_FACES_H
#define SCAPHE_APP_SUN_FACES_H

#include "core/vec3.h"
#include "scene/scene.h"

// A placed triangle, or two in a row that make a rectangle.
typedef struct face {
    uint32_t mesh, placement, triangle;
    bool is_rectangle;
    bool turned;     // its sensors look out of the back
    uint8_t apex[2]; // of each half of a rectangle: the corner that is not on the diagonal
} face;

// The meshes that share a name. Its faces are adjacent in the list.
typedef struct named_object {
    const char *name; // borrowed from the scene
    size_t first_face, face_count;
    double area;
} named_object;

typedef struct face_list {
    const loaded_scene *scene;
    face *faces; // none has zero area
    size_t count;
    named_object *objects; // in the order in which the model first names them
    size_t object_count;
    double area;
} face_list;

// In world coordinates. The corners run anticlockwise about the normal.
typedef struct face_shape {
    vec3d corners[4];
    int corner_count;
    vec3d normal;
    double area;
} face_shape;

// `rounding` is that of the scene's coordinates. The list borrows the scene.
scaphe_status faces_list(const loaded_scene *scene, double rounding, face_list *list,
                         scaphe_error *error);
void faces_free(face_list *list);

face_shape shape_of_face(const face_list *list, size_t index);

// Maps the unit square onto the face, evenly by area.
vec3d point_on_face(const face_shape *shape, double u, double v);

// The second coordinates that go with u = (index + 0.5) / count to cover the unit square evenly,
// for any count, with no two points in line.
static inline double golden_fraction(size_t index) {
    double turns = 0.5 + (double)index * 0.6180339887498949;
    return turns - floor(turns);
}

#endif

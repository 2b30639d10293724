// Shared by C and GLSL.
#ifndef SCAPHE_RENDER_SHADERS_CONSTANTS_H
#define SCAPHE_RENDER_SHADERS_CONSTANTS_H

#define SHADED_LIGHT_LIMIT 64

// A surface's finish is its specular reflectance if above 0, and otherwise minus its glow, as a
// share of the brightest. One value marks the floor.
#define BRIGHTEST_GLOW 4.0
#define FLOOR_FINISH (-1.0)

#define UNIFORM_COLOUR 0
#define UNIFORM_MATERIAL 1

#endif

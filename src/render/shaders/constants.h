// Shared by C and GLSL.
#ifndef SCAPHE_RENDER_SHADERS_CONSTANTS_H
#define SCAPHE_RENDER_SHADERS_CONSTANTS_H

#define SHADED_LIGHT_LIMIT 64

// A material's code has its roughness in the lowest bits, then a level, and then what that is of.
#define CODE_STEPS 31
#define CODE_LEVEL_SHIFT 5
#define CODE_GLOWS 0x400 // otherwise the level is the square root of the specular reflectance
#define CODE_FLOOR 0x800
#define BRIGHTEST_GLOW 3.0

#define UNIFORM_COLOUR 0
#define UNIFORM_CODE 1
#define UNIFORM_CUTOFF 2

#endif

// Sizes and binding points of the survey, for C and GLSL.
#ifndef SCAPHE_GL_LIGHT_SPACE_LAYOUT_H
#define SCAPHE_GL_LIGHT_SPACE_LAYOUT_H

#include "gl/bindings.h"

#define FACE_COUNT 6
#define OCTAVE_COUNT 16
#define BIN_COUNT (FACE_COUNT * OCTAVE_COUNT)
#define BIN_WORDS 11

// Each invocation of the survey takes a column of this many pixels.
#define SURVEY_COLUMN 16
#define GROUP_SIZE 64

#define AXES_BLOCK METHOD_BLOCK
#define BIN_STORAGE 0
#define SURVEY_STORAGE 1

#endif

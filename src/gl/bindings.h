// Binding points, for C and GLSL. The host's state is saved for those below each count.
#ifndef SCAPHE_GL_BINDINGS_H
#define SCAPHE_GL_BINDINGS_H

#define DEPTH_UNIT 0
#define NORMAL_UNIT 1
#define POSITION_UNIT 2
#define INDEX_UNIT 3
#define PLACEMENT_UNIT 4
#define UV_UNIT 5
#define CUTOUT_UNIT 6
#define METHOD_UNIT 7 // the first that a method may use
#define SETUP_UNIT 15 // for making and measuring textures; no shader reads it
#define TEXTURE_UNIT_COUNT 16

#define FRAME_BLOCK 0
#define BATCH_BLOCK 1
#define METHOD_BLOCK 2
#define UNIFORM_BLOCK_COUNT 6

#define STORAGE_BLOCK_COUNT 8
#define IMAGE_UNIT_COUNT 6

#define POSITION_ATTRIBUTE 0
#define UV_ATTRIBUTE 1

#define MAX_GROUPS_IN_ROW 32768

#endif

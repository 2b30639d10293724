// Assimp, which decodes the meshes of glTF and STL files. It trusts its input, so it never sees a
// user's file: only small ones that are written in memory from parts that have been checked.
#ifndef SCAPHE_SCENE_ASSIMP_H
#define SCAPHE_SCENE_ASSIMP_H

#include "scene/input.h"

#include <assimp/scene.h>

// Loads the library, which runs that have no use for it are spared. Call this before the rest.
scaphe_status assimp_start(const input *file);

// `format` is a file name's ending, without the dot. NULL if the import fails. Safe on any thread.
const struct aiScene *assimp_import(span contents, const char *format);
void assimp_release(const struct aiScene *imported); // NULL is allowed

// For compressed data, which cannot be checked: whether a child process gets through the import
// within `memory` bytes and time to match.
bool assimp_survives(span contents, const char *format, size_t memory);

#endif

// Picture files as RGBA.
#ifndef SCAPHE_SCENE_IMAGE_H
#define SCAPHE_SCENE_IMAGE_H

#include "scene/input.h"
#include "scene/scene.h"

// SCAPHE_UNSUPPORTED means a format that is not read, as opposed to a broken file. The input needs
// no padding. With `size_only` or after a failure, `texture->rgba` is NULL.
scaphe_status decode_image(const input *file, bool size_only, scene_texture *texture);

#endif
